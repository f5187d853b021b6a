import { CloudOff, Lock, SearchX, type LucideIcon } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { hasCode } from '../../../src/error.ts';
import { Callout } from './badge.tsx';
import { Button } from './button.tsx';
import { causeOf, hintOf, refusalText } from './refusal-text.ts';
import { Prose } from './wording.tsx';

interface Reading<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** @example <Loaded query={useApi('getPolicy', {})}>{({ policy }) => <Editor policy={policy} />}</Loaded> */
export function Loaded<Data>({ query, children }: { query: Reading<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, refetch } = query;
  if (hasCode(error, 'forbidden')) return <Failure error={error} retry={refetch} />;
  if (data === undefined) return error ? <Failure error={error} retry={refetch} /> : <Loading />;
  // What is on screen stays, with anything typed into it, if reading it again fails.
  return (
    <>
      {error && (
        <Callout tone="warning" title="This may be out of date.">
          <Prose text={refusalText(error)} />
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
  const lasting = hasCode(error, 'forbidden') ? Lock : hasCode(error, 'not_found', 'revoked') ? SearchX : undefined;
  const hint = hintOf(error);
  return (
    <div role="alert">
      <Empty icon={lasting ?? CloudOff} title={<Prose text={causeOf(error)} />}>
        {(hint || !lasting) && (
          <div className="advice">
            {hint && (
              <p>
                <Prose text={hint} />
              </p>
            )}
            {!lasting && <Button onClick={() => void retry()}>Try again</Button>}
          </div>
        )}
      </Empty>
    </div>
  );
}

/** Says why a change was refused, beside the form that asked for it, and comes into view. */
export function Refusal({ error }: { error: unknown }) {
  const place = useRef<HTMLDivElement>(null);
  const [form, setForm] = useState<HTMLFormElement | null>();
  useLayoutEffect(() => {
    setForm(place.current!.closest('form'));
    place.current!.scrollIntoView({ block: 'nearest' });
  }, [error]);
  const hint = hintOf(error);
  return (
    <div ref={place} className="refusal">
      <Callout tone="bad" title={<Prose text={causeOf(error, form)} />}>
        {hint && <Prose text={hint} />}
      </Callout>
    </div>
  );
}
