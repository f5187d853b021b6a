import { useState } from 'react';
import type { PrunedAmounts, Retention } from '../../../../src/protocol/retention.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { FormDialog } from '../../components/dialog.tsx';
import { Form, TextField } from '../../components/form.tsx';
import { Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';

export function RetentionPage() {
  return (
    <Page title="Retention" about="For how many days the server keeps each of these. A blank keeps it for ever.">
      <div className="page narrow">
        <Loaded query={useApi('getRetention', {})}>{(saved) => <Editor {...saved} />}</Loaded>
        <small>
          Run folders and backups of edited skills are on each machine and runner: see{' '}
          <code>skillmoat prune --help</code>.
        </small>
      </div>
    </Page>
  );
}

function Editor({ auditExportFolder, ...saved }: Retention & { auditExportFolder: string | null }) {
  const [draft, setDraft] = useState<{ body: Partial<Retention>; amounts: PrunedAmounts }>();
  const fields: Record<keyof Retention, [label: string, hint: string]> = {
    runDays: ['Run history', 'Finished runs, with their reports and patches. Usage and budgets still count them.'],
    rejectedVersionDays: ['Rejected versions', 'Their files go. The name, digest and reason stay.'],
    auditDays: [
      'Audit log',
      auditExportFolder
        ? `Older entries are first written to ${auditExportFolder}.`
        : 'First start the server with SKILLMOAT_AUDIT_EXPORT_DIR, where older entries are written.',
    ],
    backupDays: ['Backups', 'Each new backup deletes the older ones in its folder.'],
    silentMachineDays: ['Silent machines', 'Their reports leave the inventory.'],
  };
  const keys = Object.keys(fields) as (keyof Retention)[];
  return (
    <>
      <Form
        submit="Review and save"
        action={async ({ number }) => {
          const typed = keys.map((key) => [key, number(key) ?? null] as const);
          const body = Object.fromEntries(typed.filter(([key, days]) => days !== saved[key]));
          return { body, amounts: await api.previewRetention({ body }) };
        }}
        onDone={setDraft}
      >
        {keys.map((key) => (
          <TextField
            key={`${key} ${saved[key]}`}
            label={fields[key][0]}
            hint={fields[key][1]}
            name={key}
            type="number"
            min={1}
            max={36_500}
            placeholder="For ever"
            defaultValue={saved[key] ?? ''}
          />
        ))}
      </Form>
      {draft && (
        <FormDialog
          title="Save these periods?"
          submit="Save"
          danger={Object.values(draft.amounts).some(Boolean)}
          action={() => api.setRetention({ body: draft.body })}
          done="Saved the periods."
          onClose={() => setDraft(undefined)}
        >
          <p>{whatGoes(draft.amounts)}</p>
        </FormDialog>
      )}
    </>
  );
}

function whatGoes({ runs, rejectedVersions, auditEntries, machines }: PrunedAmounts): string {
  const parts = [
    runs > 0 && count(runs, 'run'),
    rejectedVersions > 0 && `the files of ${count(rejectedVersions, 'rejected version')}`,
    auditEntries > 0 && `${count(auditEntries, 'entry', 'entries')} of the audit log, once exported`,
    machines > 0 && count(machines, 'silent machine'),
  ].filter(Boolean);
  return parts.length > 0 ? `This deletes now, for good: ${parts.join('; ')}.` : 'Nothing is that old yet.';
}
