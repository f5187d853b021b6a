import type { AuditEntry } from '../../../../src/protocol/audit.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { dollars } from '../../../../src/text/wording.ts';
import { formatTime } from '../../components/time.tsx';
import { codeInWords } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';

/** What an edit changed, or else an entry's details: one line, which opens to all of it. */
export function AuditDetails({ entry: { details, changes } }: { entry: AuditEntry }) {
  const changed = Object.entries(changes).map(
    ([key, { before, after }]) => `${key}: ${valueInWords(key, before)} → ${valueInWords(key, after)}`,
  );
  const others = Object.entries(details)
    .filter(([key, value]) => value !== null && !Object.hasOwn(changes, key))
    .map(([key, value]) => `${key}: ${valueInWords(key, value)}`);
  const summary = changed.length > 0 ? changed : others;
  return (
    summary.length > 0 && (
      <details className="particulars">
        <summary>{oneLine(summary.join(', '), 200)}</summary>
        <pre>
          <Plain text={[...changed, ...others].join('\n')} />
        </pre>
      </details>
    )
  );
}

const isoTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;
const code = /^[a-z]+(_[a-z]+)+$/;
const keysOfCodes = ['reason', 'status', 'error', 'failure'];

function valueInWords(key: string, value: unknown): string {
  if (value === null) return 'not set';
  if (typeof value === 'number' && key.endsWith('Usd')) return dollars(value);
  if (typeof value !== 'string') return JSON.stringify(value);
  if (isoTime.test(value) && !Number.isNaN(Date.parse(value))) return formatTime(value);
  return keysOfCodes.includes(key) && code.test(value) ? codeInWords(value) : value;
}
