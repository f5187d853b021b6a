import { shortPath } from '../../files/short-path.ts';
import { rankOf } from '../../grant/level.ts';
import type { ScanResult } from '../../review/scan.ts';
import { capabilityStatements } from '../../review/wording/statements.ts';
import type { Context } from '../../settings/context.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { explainedFindings } from './explained-findings.ts';
import { levelLabel, summaryView } from './report-parts.ts';

/** Up to this many skills are shown in full. Beyond it, one that passes gets a line, and notices are only counted. */
const mostInFull = 3;

/** The gravest come last, next to the summary, where a terminal leaves them in view. */
export function scanView(context: Context, results: readonly ScanResult[]): string {
  if (results.length === 0) return 'No agent on this machine loads a skill here.';
  const inFull = results.length <= mostInFull;
  const explained = new Set<string>();
  const matters = ({ level, waived }: ScanResult['findings'][number]) => inFull || level !== 'notice' || waived;
  const heading = ({ verdict, name, path, findings }: ScanResult) => {
    const others = findings.filter((finding) => !matters(finding)).length;
    const notes = [
      shortPath(context, path) || '.',
      ...(findings.some(({ rule }) => rule === 'unparsed-code') ? ['some code not parsed'] : []),
      ...(others > 0 ? [count(others, 'notice')] : []),
    ];
    return [levelLabel(verdict), style.bold(oneLine(name, 40)), style.dim(notes.join(' · '))];
  };
  const details = (result: ScanResult) =>
    [
      heading(result).join('  '),
      inFull && result.digest !== null && summaryView(capabilityStatements(result, true)),
      inFull && result.findings.length > 0 && `  ${style.bold('Findings')}`,
      explainedFindings(result.findings.filter(matters), explained),
    ]
      .filter(Boolean)
      .join('\n');

  const sorted = results.toSorted((a, b) => rankOf(a.verdict) - rankOf(b.verdict));
  const isBrief = (result: ScanResult) => !inFull && !result.findings.some(matters);
  const totals = [...groupBy(sorted, ({ verdict }) => verdict)].map(
    ([verdict, group]) => `${group.length} ${levelLabel(verdict)}`,
  );
  return [
    table(sorted.filter(isBrief).map(heading)),
    ...sorted.filter((result) => !isBrief(result)).map(details),
    `Scanned ${count(results.length, 'skill')}: ${totals.join(', ')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
