import { Pause, Play, Trash2 } from 'lucide-react';
import { ActionButton } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';

interface Props {
  name: string;
  enabled: boolean;
  update: (body: { enabled: boolean }) => Promise<unknown>;
  remove: () => Promise<unknown>;
}

/** The two buttons that a schedule and a trigger both have. */
export function SwitchAndDelete({ name, enabled, update, remove }: Props) {
  const next = enabled ? 'off' : 'on';
  return (
    <>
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
