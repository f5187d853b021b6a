import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { useRef, type ComponentProps } from 'react';
import { useChange, type ChangeOptions } from '../api/queries.ts';
import { announceFailure } from './toasts.tsx';

export interface ButtonProps extends ComponentProps<'button'> {
  tone?: 'plain' | 'primary' | 'danger' | 'quiet';
  /** A button with only an icon needs an `aria-label`. */
  icon?: LucideIcon;
  /** It ignores presses, but keeps the focus, which a disabled button would lose. */
  busy?: boolean;
}

export function Button({ tone = 'plain', icon: Icon, busy, onClick, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${tone}${children ? '' : ' square'}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...props}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

type ActionProps<Result> = ButtonProps & ChangeOptions<Result> & { action: () => Promise<Result> };

/** Makes a change at once. For one that cannot be undone, use `DialogButton`. */
export function ActionButton<Result>({ action, done, onDone, ...props }: ActionProps<Result>) {
  const change = useChange(action, { done, onDone });
  // `isPending` changes only at the next render, which a double click can beat.
  const isSending = useRef(false);
  const send = () => {
    if (isSending.current) return;
    isSending.current = true;
    // Callbacks given to `mutate` are dropped if the button leaves the page meanwhile.
    void change
      .mutateAsync()
      .catch(announceFailure)
      .finally(() => (isSending.current = false));
  };
  return <Button {...props} busy={change.isPending} onClick={send} />;
}
