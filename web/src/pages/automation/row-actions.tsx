import { Pause, Play, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { oneLine } from '../../../../src/text/printable.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import type { Values } from '../../components/form.tsx';

interface RowActionsProps<Terms> {
  name: string;
  owner: { id: string; name: string };
  enabled: boolean;
  /** The form for editing it, and how to read that. */
  fields: ReactNode;
  /** Its values that a save replaces whole, though only a part was edited. */
  wholeValues: object;
  termsOf: (values: Values) => Terms;
  update: (body: Partial<Terms> | { enabled: boolean } | { name: string }) => Promise<unknown>;
  remove: () => Promise<unknown>;
  /** Further buttons. */
  children?: ReactNode;
}

/** The buttons that a schedule and a trigger both have. */
export function RowActions<Terms extends object>({
  name,
  owner,
  enabled,
  fields,
  wholeValues,
  termsOf,
  update,
  remove,
  children,
}: RowActionsProps<Terms>) {
  const isMine = useSession().me?.id === owner.id;
  const next = enabled ? 'off' : 'on';
  return (
    <>
      <DialogButton
        button={{ children: 'Edit', 'aria-label': `Edit ${name}` }}
        title={`Edit ${name}`}
        wide
        submit="Save"
        action={(values) => {
          const changes = values.changesIn(termsOf);
          const was = JSON.parse(values.text('was')) as object;
          // Saving with no change still takes its runs over.
          return update(Object.keys(changes).length > 0 ? { ...changes, was } : { name });
        }}
        done={isMine ? `Saved ${name}.` : `Saved ${name}. Its runs are now yours.`}
      >
        {fields}
        {!isMine && (
          <Callout tone="info" title={`Saving takes it over from ${oneLine(owner.name)}.`}>
            Its runs will have your rights and account skills, and count against your budget.
          </Callout>
        )}
        <AsOpened values={wholeValues} />
      </DialogButton>
      {children}
      <ActionButton
        tone="quiet"
        icon={enabled ? Pause : Play}
        aria-label={`Switch ${next} ${name}`}
        title={`Switch ${next}`}
        action={async () => {
          await update({ enabled: !enabled });
          return next;
        }}
        done={(state) => `Switched ${state} ${name}.`}
      />
      <DialogButton
        button={{ tone: 'quiet', icon: Trash2, 'aria-label': `Delete ${name}`, title: 'Delete' }}
        title={`Delete ${name}?`}
        submit="Delete"
        danger
        action={remove}
        done={`Deleted ${name}.`}
      >
        <p>The runs that it started are kept.</p>
      </DialogButton>
    </>
  );
}

/** The list may be read again while the form is open, and the form keeps what it began with. */
function AsOpened({ values }: { values: object }) {
  const [first] = useState(values);
  return <input type="hidden" name="was" value={JSON.stringify(first)} />;
}
