import { useEffect, useId, useRef, type ComponentProps, type ReactNode, type SubmitEvent } from 'react';
import { hasCode } from '../../../src/error.ts';
import { useChange, type ChangeOptions } from '../api/queries.ts';
import { Button } from './button.tsx';
import { changesBetween, useSavedFields } from './saved-fields.ts';
import { Refusal } from './states.tsx';
import { announceFailure } from './toasts.tsx';

/** A form's fields by name. */
export interface Values {
  /** As typed; empty if there is no such field. */
  text: (name: string) => string;
  /** Trimmed; `undefined` if it is blank. */
  optional: (name: string) => string | undefined;
  number: (name: string) => number | undefined;
  checked: (name: string) => boolean;
  /** The values of the ticked boxes that share a name. */
  all: (name: string) => string[];
}

export interface EditedValues extends Values {
  /**
   * The keys of `read`'s result that differ from when the form was opened or last saved. An edit sends only these, so
   * that it undoes nothing that someone else has changed meanwhile.
   */
  changesIn: <Terms extends object>(read: (values: Values) => Terms) => Partial<Terms>;
  /** Aborts if the form leaves the page while the action is under way. */
  signal: AbortSignal;
}

export interface FormProps<Result> extends ChangeOptions<Result> {
  action: (values: EditedValues) => Promise<Result>;
  /** The label of the button that sends it. */
  submit: string;
  danger?: boolean;
  /** Gives it a Cancel button. */
  onCancel?: () => void;
  /** The action heeds `signal`. Any other goes on once it is sent, so from then the button says Close. */
  stoppable?: boolean;
  children?: ReactNode;
  /** Shown beside the button that sends it. */
  note?: ReactNode;
}

/** Sends its fields, once at a time, and says why if the server refuses, even once it has left the page. What was typed stays. */
export function Form<Result>({
  action,
  submit,
  danger,
  onCancel,
  stoppable,
  done,
  onDone,
  note,
  children,
}: FormProps<Result>) {
  const { form, saved } = useSavedFields();
  const sending = useRef<AbortController>(undefined);
  const toRepeat = useRef<unknown>(undefined);
  useEffect(
    () => () => {
      sending.current?.abort();
      if (toRepeat.current) announceFailure(toRepeat.current);
    },
    [],
  );
  const save = async (data: FormData) => {
    toRepeat.current = undefined;
    const { signal } = (sending.current = new AbortController());
    const [before, after] = [valuesOf(saved.current), valuesOf(data)];
    const result = await action({ ...after, signal, changesIn: (read) => changesBetween(read(before), read(after)) });
    saved.current = data;
    return result;
  };
  const change = useChange(save, { done, onDone });
  // `isPending` changes only at the next render, which a double click can beat.
  const isSending = useRef(false);
  const send = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    event.stopPropagation();
    if (isSending.current) return;
    isSending.current = true;
    void change
      .mutateAsync(new FormData(event.currentTarget))
      .catch((error: unknown) => {
        const isGone = !form.current;
        if (isGone && !stoppable) announceFailure(error);
        // These have the page read again, which may take the form away, and its refusal with it.
        else if (hasCode(error, 'forbidden', 'wrong_status')) toRepeat.current = error;
      })
      .finally(() => (isSending.current = false));
  };
  const forgetRefusal = () => change.isError && change.reset();
  return (
    <form ref={form} className="form" onSubmit={send} onChange={forgetRefusal} onDrop={forgetRefusal}>
      {children}
      {change.error && <Refusal error={change.error} />}
      <div className="form-buttons row">
        {onCancel && <Button onClick={onCancel}>{change.isPending && !stoppable ? 'Close' : 'Cancel'}</Button>}
        <Button type="submit" tone={danger ? 'danger' : 'primary'} busy={change.isPending}>
          {submit}
        </Button>
        {note}
      </div>
    </form>
  );
}

interface Labels {
  label: string;
  hint?: ReactNode;
}

/** A select's options, as values with their labels. Numbers as keys would be reordered, so pairs are taken too. */
type Choices = Record<string, string> | [value: string | number, label: string][];

export function TextField({ label, hint, ...props }: Labels & ComponentProps<'input'>) {
  return <Field label={label} hint={hint} control={(ids) => <input {...ids} {...props} />} />;
}

export function TextArea({ label, hint, ...props }: Labels & ComponentProps<'textarea'>) {
  return <Field label={label} hint={hint} control={(ids) => <textarea rows={3} {...ids} {...props} />} />;
}

export function SelectField({ label, hint, ...props }: Labels & ComponentProps<typeof Select>) {
  return <Field label={label} hint={hint} control={(ids) => <Select {...ids} {...props} />} />;
}

/** A select with no visible label, for a toolbar or a row. It needs an `aria-label`. */
export function Select({ choices, ...props }: { choices: Choices } & ComponentProps<'select'>) {
  return (
    <select {...props}>
      {(Array.isArray(choices) ? choices : Object.entries(choices)).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({ label, hint, ...props }: Labels & ComponentProps<'input'>) {
  return <Field inline label={label} hint={hint} control={(ids) => <input type="checkbox" {...ids} {...props} />} />;
}

interface FieldProps extends Labels {
  inline?: boolean;
  control: (ids: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

function Field({ label, hint, inline, control }: FieldProps) {
  const id = useId();
  return (
    <div className={inline ? 'field inline' : 'field'}>
      <label htmlFor={id}>{label}</label>
      {control({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

function valuesOf(data: FormData): Values {
  const all = (name: string) => data.getAll(name).filter((value) => typeof value === 'string');
  const text = (name: string) => all(name)[0] ?? '';
  const optional = (name: string) => text(name).trim() || undefined;
  return {
    all,
    text,
    optional,
    number: (name) => (optional(name) === undefined ? undefined : Number(text(name))),
    checked: (name) => data.has(name),
  };
}
