import './team.css';
import { Globe, Lock, Scale } from 'lucide-react';
import { useState } from 'react';
import type { TeamPolicy } from '../../../../src/protocol/settings.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Form, TextArea } from '../../components/form.tsx';
import { useSearchValues } from '../../components/link.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Time } from '../../components/time.tsx';
import { Prose } from '../../components/wording.tsx';
import { Source } from '../../skill/lines.tsx';
import { PolicyFields, policyFrom } from './policy-fields.tsx';

export function PolicyPage() {
  const { isAdmin } = useSession();
  const query = useApi('getPolicy', {});
  const changed = query.data?.updatedAt;
  return (
    <Page
      title="Policy"
      about={
        <>
          Limits for every machine that is signed in. A project or user can only tighten them.{' '}
          {changed && (
            <>
              Changed <Time at={changed} />.
            </>
          )}
        </>
      }
    >
      <div className="page policy">
        {query.data?.warnings.map((warning) => (
          <Callout key={warning} tone="warning" title={<Prose text={warning} />} />
        ))}
        <Loaded query={query}>{(team) => (isAdmin ? <Editor {...team} /> : <Reader {...team} />)}</Loaded>
        {isAdmin && <Visibility />}
      </div>
    </Page>
  );
}

function Reader({ policy }: TeamPolicy) {
  if (Object.keys(policy).length === 0) return <Empty icon={Scale} title="The team has set no limits" />;
  return (
    <div className="panel">
      <Source text={JSON.stringify(policy, null, 2)} />
    </div>
  );
}

function Editor(current: TeamPolicy) {
  // What is being edited stays as it was read, even when the page hears of another admin's save.
  const [{ policy, updatedAt }, startFrom] = useState(current);
  const isOvertaken = (current.updatedAt ?? '') > (updatedAt ?? '');
  const isJson = useSearchValues().view === 'json';
  const tabs = [
    { label: 'Form', search: { view: undefined }, current: !isJson },
    { label: 'JSON', search: { view: 'json' }, current: isJson },
  ];
  const saving = {
    submit: 'Save policy',
    onDone: startFrom,
    done: ({ warnings }: TeamPolicy) =>
      warnings.length > 0 ? 'Saved the policy. Read the warning at the top of the page.' : 'Saved the policy.',
  };
  const save = (edited: TeamPolicy['policy'] | string) => api.setPolicy({ body: { policy: edited, updatedAt } });
  return (
    <Part title="Limits" actions={<Tabs label="Edit as" look="segments" tabs={tabs} />}>
      {isOvertaken && (
        <Callout tone="warning" title="Someone has changed the policy since you opened it.">
          <Button onClick={() => startFrom(current)}>Drop my edits and load it</Button>
        </Callout>
      )}
      {/* Both stay mounted, so that a look at the other loses nothing that was typed. */}
      <div hidden={isJson}>
        <Form {...saving} action={(values) => save(policyFrom(values, policy))}>
          <PolicyFields key={updatedAt} policy={policy} />
        </Form>
      </div>
      <div hidden={!isJson}>
        <Form {...saving} action={({ text }) => save(text('policy'))}>
          <TextArea
            key={updatedAt}
            label="Policy as JSON"
            hint={
              <>
                The same keys as a project's <code>skillmoat.json</code>, waivers included.
              </>
            }
            name="policy"
            className="mono"
            rows={22}
            spellCheck={false}
            defaultValue={JSON.stringify(policy, null, 2)}
          />
        </Form>
      </div>
    </Part>
  );
}

function Visibility() {
  const { publicDirectory } = useSession().site;
  const other = publicDirectory ? 'private' : 'public';
  const meanings = {
    public: 'Anyone who can reach this server can read and install approved skills, and see their owners and reviews.',
    private: 'Only members can read the directory. The skills CLI, which cannot sign in, is kept out.',
  };
  return (
    <Part title={`The directory is ${publicDirectory ? 'public' : 'private'}`}>
      <div className="panel panel-body stack">
        <p className="soft">{meanings[publicDirectory ? 'public' : 'private']}</p>
        <div>
          <DialogButton
            button={{ icon: publicDirectory ? Lock : Globe, children: `Make it ${other}` }}
            title={`Make the directory ${other}?`}
            submit={`Make it ${other}`}
            action={() => api.updateSettings({ body: { publicDirectory: !publicDirectory } })}
            done="Changed who can read the directory."
          >
            <p>{meanings[other]}</p>
          </DialogButton>
        </div>
      </div>
    </Part>
  );
}
