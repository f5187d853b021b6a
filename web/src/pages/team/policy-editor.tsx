import { useState } from 'react';
import type { TeamPolicy } from '../../../../src/protocol/settings.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { Checkbox, Form, TextArea } from '../../components/form.tsx';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Part } from '../../components/page.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { ImpactNote, PolicyImpact, usePolicyPreview } from '../inventory/policy-impact.tsx';
import { policyIn, policyText, usePolicyDraft } from './policy-draft.ts';
import { fitsForm, PolicyFields } from './policy-fields.tsx';

export function PolicyEditor({ saved }: { saved: TeamPolicy }) {
  const { text, base, isEdited, isOvertaken, edit, startFrom } = usePolicyDraft(useSession().me!.id, saved);
  // The fields hold what was typed, and are filled again only when the draft is saved or discarded.
  const [discards, setDiscards] = useState(0);
  const discard = () => {
    startFrom(saved);
    setDiscards(discards + 1);
  };
  const isJson = useSearchValues().view === 'json';
  const tabs = [
    { label: 'Form', search: { view: undefined }, current: !isJson },
    { label: 'JSON', search: { view: 'json' }, current: isJson },
  ];
  const policy = policyIn(text);
  const preview = usePolicyPreview(isEdited && policy ? policyText(policy) : undefined);
  const removesAll = policy !== undefined && isEmpty(policy) && !isEmpty(base.policy);

  return (
    <Part
      title="Limits"
      actions={
        <div className="row">
          {isEdited && (
            <>
              <small>Not saved yet</small>
              <Button onClick={discard}>Discard changes</Button>
            </>
          )}
          <Tabs label="Edit as" look="segments" tabs={tabs} />
        </div>
      }
    >
      {isOvertaken && (
        <Callout tone="warning" title="Someone has changed the policy since you opened it.">
          <Button onClick={discard}>Drop my edits and load it</Button>
        </Callout>
      )}
      <Form
        key={discards}
        submit="Save policy"
        note={preview && <ImpactNote {...preview} />}
        action={() => api.setPolicy({ body: { policy: policy ?? text, updatedAt: base.updatedAt } })}
        onDone={startFrom}
        done={({ warnings }) =>
          warnings.length > 0 ? 'Saved the policy. Read the warning at the top of the page.' : 'Saved the policy.'
        }
      >
        {isJson ? (
          <TextArea
            label="Policy as JSON"
            hint={
              <>
                The same keys as a project's <code>skillmoat.json</code>, waivers included.
              </>
            }
            className="mono"
            rows={22}
            spellCheck={false}
            value={text}
            onChange={({ target }) => edit(target.value)}
          />
        ) : policy && fitsForm(policy) ? (
          <PolicyFields key={base.updatedAt} policy={policy} onChange={(changed) => edit(policyText(changed))} />
        ) : (
          <Callout tone="warning" title="The form cannot show what was typed as JSON.">
            <Link search={{ view: 'json' }}>Mend it there</Link>, or discard your changes.
          </Callout>
        )}
        {preview && <PolicyImpact {...preview} />}
        {removesAll && (
          <Checkbox
            label="Remove all of the team's limits"
            hint="The policy is now empty. Saving it lifts every limit, on every machine."
            required
          />
        )}
      </Form>
    </Part>
  );
}

function isEmpty(policy: object): boolean {
  return Object.keys(policy).length === 0;
}
