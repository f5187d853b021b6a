import { ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { signatureName } from '../../../src/skill/signature/signature.ts';
import { Lines } from './lines.tsx';
import { Plain } from './revealed.tsx';

export interface FileChange {
  path: string;
  /** Such as `added`, `removed`, `modified` or `mode`. */
  change: string;
  /** A unified diff. Anything before its first hunk is skipped. */
  patch?: string | null;
}

interface Row {
  key: number;
  sign: string;
  text: string;
  before?: number;
  after?: number;
}

/** How many files are open at first. */
const mostOpen = 12;
/** Git's id of no bytes, on the side of an added or removed file that exists. */
const emptyFile = /^index (0+\.\.e69de29|e69de29\w*\.\.0+\b)/m;

export function Diff({ files }: { files: readonly FileChange[] }) {
  if (files.length === 0) return <p className="panel panel-body soft">No file differs.</p>;
  return (
    <div className="stack">
      {files.map((file, index) => (
        <FileDiff key={file.path} {...file} opens={index < mostOpen && file.path !== signatureName} />
      ))}
    </div>
  );
}

function FileDiff({ path, change, patch, opens }: FileChange & { opens: boolean }) {
  const [isOpen, setOpen] = useState(opens);
  const rows = useMemo(() => rowsOf(patch ?? ''), [patch]);
  const tally = (sign: string) => rows.filter((row) => row.sign === sign).length;
  return (
    <details className="patch panel" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="panel-head">
        <ChevronRight />
        <code>
          <Plain text={path} />
        </code>
        <small>{change === 'mode' ? 'execute bit changed' : change}</small>
        {rows.length > 0 && (
          <span className="end row">
            <span className="tally" data-tone="good">
              +{tally('+')}
            </span>
            <span className="tally" data-tone="bad">
              −{tally('-')}
            </span>
          </span>
        )}
      </summary>
      {isOpen && rows.length > 0 && <Lines items={rows}>{(row) => <DiffRow {...row} key={row.key} />}</Lines>}
      {rows.length === 0 && <p className="panel-body soft">{whyNoLines({ change, patch })}</p>}
    </details>
  );
}

function DiffRow({ sign, text, before, after }: Row) {
  if (sign === '@' || sign === '\\')
    return (
      <div className="hunk">
        <Plain text={sign + text} />
      </div>
    );
  return (
    <div className="line" data-tone={{ '+': 'good', '-': 'bad' }[sign]}>
      <span data-number={before} />
      <span data-number={after} />
      <span className="sign">{sign}</span>
      <code>
        <Plain text={text} />
      </code>
    </div>
  );
}

function rowsOf(patch: string): Row[] {
  const start = patch.search(/^@@ /m);
  if (start < 0) return [];
  let [before, after] = [0, 0];
  const lines = patch.slice(start).replace(/\n$/, '').split('\n');
  return lines.map((line, key) => {
    const row = { key, sign: line[0] ?? ' ', text: line.slice(1).replace(/\r$/, '') };
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    return {
      ...row,
      before: ' -'.includes(row.sign) ? before++ : undefined,
      after: ' +'.includes(row.sign) ? after++ : undefined,
    };
  });
}

function whyNoLines({ change, patch }: Omit<FileChange, 'path'>): string {
  if (change === 'mode') return 'Its content is the same.';
  return emptyFile.test(patch ?? '') ? 'It is empty.' : 'It is binary or too large to compare here.';
}
