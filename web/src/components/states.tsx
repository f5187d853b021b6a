import { CloudOff, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasCode, messageOf, SkillmoatError } from '../../../src/error.ts';
import { Callout } from './badge.tsx';
import { Button } from './button.tsx';
import { Prose, sentence } from './wording.tsx';

interface Reading<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** @example <Loaded query={useApi('getPolicy', {})}>{({ policy }) => <Editor policy={policy} />}</Loaded> */
export function Loaded<Data>({ query, children }: { query: Reading<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, refetch } = query;
  if (data === undefined) return error ? <Failure error={error} retry={refetch} /> : <Loading />;
  // What is on screen stays, with anything typed into it, if reading it again fails.
  return (
    <>
      {error && (
        <Callout tone="warning" title="This may be out of date.">
          <Prose text={sentence(error.message)} />
        </Callout>
      )}
      {children(data)}
    </>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading" aria-busy>
      {[0, 1, 2, 3].map((row) => (
        <span key={row} />
      ))}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: ReactNode;
  /** What to do next. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

/** Takes the place of what could not be read. */
export function Failure({ error, retry }: { error: unknown; retry: () => unknown }) {
  const isMissing = hasCode(error, 'not_found', 'revoked');
  return (
    <div role="alert">
      <Empty icon={isMissing ? SearchX : CloudOff} title={<Prose text={sentence(messageOf(error))} />}>
        {!isMissing && <Button onClick={() => void retry()}>Try again</Button>}
      </Empty>
    </div>
  );
}

/** Says why a change was refused, beside the form that asked for it. */
export function Refusal({ error }: { error: unknown }) {
  const hint = error instanceof SkillmoatError && error.hint;
  return (
    <Callout tone="bad" title={<Prose text={sentence(messageOf(error))} />}>
      {hint && <Prose text={sentence(hint)} />}
    </Callout>
  );
}
