import type { ReactNode } from 'react';
import { oneLine } from '../../../src/text/printable.ts';
import { DialogButton } from './dialog.tsx';

interface RevokeProps {
  name: string;
  revoke: () => Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** Takes back the credential of a table's row, once the person has confirmed. */
export function RevokeButton({ name, revoke, children }: RevokeProps) {
  const shown = oneLine(name);
  return (
    <DialogButton
      button={{ children: 'Revoke', 'aria-label': `Revoke ${shown}` }}
      title={`Revoke ${shown}?`}
      submit="Revoke"
      danger
      action={revoke}
      done={`Revoked ${shown}.`}
    >
      <p>{children}</p>
    </DialogButton>
  );
}
