import { waiverInWords } from '../../review/wording/statements.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { wrap } from '../../text/wrap.ts';
import type { Finding } from '../../vet/report.ts';
import { rules } from '../../vet/rules.ts';
import { style } from '../terminal/style.ts';
import { screenWidth } from '../terminal/table.ts';
import { levelLabel } from './report-parts.ts';

/** Findings by rule: what was seen and where, then why it matters and what to do. A rule in `explained` is not explained again. */
export function explainedFindings(findings: readonly Finding[], explained: Set<string>): string {
  const groups = [...groupBy(findings, ({ level, rule }) => `${level} ${rule}`).values()];
  return groups
    .flatMap((group) => {
      const { level, rule, waived } = group[0];
      const { title, why, advice } = rules[rule]!;
      const notes = [
        ...(waived ? [oneLine(waiverInWords(waived), 340)] : []),
        ...(explained.has(rule) ? [] : [advice === 'Nothing.' ? why : `${why} ${advice}`]),
      ];
      explained.add(rule);
      return [
        `    ${levelLabel(level)}  ${title} ${style.dim(`[${rule}]`)}`,
        ...group.map(
          ({ file, line, message }) => `      ${style.cyan(`${oneLine(file)}:${line}`)}  ${oneLine(message)}`,
        ),
        ...notes.flatMap((note) => wrap(note, screenWidth() - 7)).map((line) => `      ${style.dim(line)}`),
      ];
    })
    .join('\n');
}
