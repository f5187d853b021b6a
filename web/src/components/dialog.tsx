import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from './button.tsx';
import { Form, type FormProps } from './form.tsx';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A modal that is open for as long as it is rendered. The browser holds the focus inside and then gives it back. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    return () => element.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? 'wide' : undefined}
      aria-labelledby={id}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
    >
      <h2 id={id}>{title}</h2>
      {children}
      <span className="dialog-close">
        <Button tone="quiet" icon={X} aria-label="Close" onClick={onClose} />
      </span>
    </dialog>
  );
}

interface FormDialogProps<Result> extends FormProps<Result>, Pick<DialogProps, 'title' | 'wide' | 'onClose'> {
  /** Takes the form's place when it has worked, for something that is shown only once. Without it the dialog closes. */
  result?: (result: Result) => ReactNode;
}

export function FormDialog<Result>({ title, wide, onClose, result, onDone, ...form }: FormDialogProps<Result>) {
  const [outcome, setOutcome] = useState<ReactNode>();
  const finish = (value: Result) => {
    onDone?.(value);
    if (result) setOutcome(result(value));
    else onClose();
  };
  return (
    <Dialog title={title} wide={wide} onClose={onClose}>
      {outcome ? (
        <div className="form">
          {outcome}
          <div className="form-buttons row">
            <Button tone="primary" autoFocus onClick={onClose}>
              Done
            </Button>
          </div>
        </div>
      ) : (
        <Form {...form} onDone={finish} onCancel={onClose} />
      )}
    </Dialog>
  );
}

/**
 * A button that opens a form in a dialog. With no fields it asks for confirmation.
 *
 * @example
 * <DialogButton button={{ children: 'Delete' }} title="Delete pdf?" submit="Delete" danger action={remove} done="Deleted pdf.">
 *   <p>All its versions go with it.</p>
 * </DialogButton>
 */
export function DialogButton<Result>({
  button,
  ...dialog
}: { button: ButtonProps } & Omit<FormDialogProps<Result>, 'onClose'>) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {isOpen && <FormDialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}
