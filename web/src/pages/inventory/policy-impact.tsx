import { Download, TriangleAlert } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { PolicyImpact as Impact } from '../../../../src/protocol/inventory.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import { ActionButton, Button } from '../../components/button.tsx';
import { Link } from '../../components/link.tsx';
import { Table } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { installColumns, keyOfRow } from './parts.tsx';

const typingPauseMs = 100;
const rowsShown = 10;
const sectionId = 'policy-impact';

interface Preview {
  policy: string;
  /** Unset while it is being found. */
  impact: Impact | undefined;
  error: Error | null;
}

/** Whom a policy that is not saved yet would break. `draft` is its text, if there is one. */
export function usePolicyPreview(draft: string | undefined): Preview | undefined {
  const [policy, setPolicy] = useState(draft);
  useEffect(() => {
    const pause = setTimeout(() => setPolicy(draft), typingPauseMs);
    return () => clearTimeout(pause);
  }, [draft]);
  const isSettled = draft !== undefined && policy === draft;
  const { data, error } = useApi('previewPolicy', { body: { policy: draft ?? '' } }, { enabled: isSettled });
  return draft === undefined ? undefined : { policy: draft, impact: data, error };
}

/** For beside the button that saves, which stays in view while the list is far below. */
export function ImpactNote({ impact, error }: Preview) {
  if (!impact) return !error && <small>Finding whom this would break…</small>;
  const show = () => document.getElementById(sectionId)!.scrollIntoView({ block: 'center' });
  return (
    impact.installs > 0 && (
      <Button tone="quiet" icon={TriangleAlert} onClick={show}>
        Stops skills on {count(impact.machines, 'machine')}: see which
      </Button>
    )
  );
}

export function PolicyImpact({ policy, impact, error }: Preview) {
  return (
    <section
      id={sectionId}
      className="stack"
      aria-label="Whom this would break"
      aria-live="polite"
      aria-busy={!impact && !error}
    >
      {error ? (
        <small>
          Whom this would break is not known: <Plain text={error.message} />
        </small>
      ) : (
        impact && <Broken impact={impact} policy={policy} />
      )}
    </section>
  );
}

function Broken({ impact, policy }: { impact: Impact; policy: string }) {
  const { reporting, members, machines, installs, items, unjudged } = impact;
  const { skill, machine, where, lastUse } = installColumns;
  if (reporting === 0)
    return (
      <small>
        No machine reports to the <Link to="/inventory">inventory</Link>, so whom this would break is not known.
      </small>
    );
  return (
    <>
      <Callout
        tone={installs > 0 ? 'warning' : unjudged.length > 0 ? 'unknown' : 'good'}
        title={
          installs > 0
            ? `This would stop ${count(installs, 'installed skill')} from loading, on ${count(machines, 'machine')} of ${count(members, 'member')}.`
            : `This stops no skill that loads today on the ${count(reporting, 'machine')} in the inventory.`
        }
      >
        {unjudged.length > 0 && (
          <Plain text={`Reports hold no command lines, so these could break more: ${unjudged.join(', ')}`} />
        )}
      </Callout>
      <Table
        label="Skills that would be refused"
        rows={items.slice(0, rowsShown)}
        rowKey={keyOfRow}
        columns={[skill, machine, where, lastUse]}
      />
      {installs > 0 && (
        <div>
          <ActionButton icon={Download} action={() => saveCsv(policy)}>
            Export all as CSV
          </ActionButton>
        </div>
      )}
    </>
  );
}

/** The draft is too long for a link's address. */
async function saveCsv(policy: string): Promise<void> {
  const bytes = await api.exportPolicyImpact({ body: { policy } });
  const href = URL.createObjectURL(new Blob([bytes as BlobPart], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'policy-impact.csv' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
