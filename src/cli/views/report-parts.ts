import { capabilityKinds, type Capability } from '../../grant/capability.ts';
import type { Level, Verdict } from '../../grant/level.ts';
import { isSensitive } from '../../grant/sensitive.ts';
import { verbs } from '../../grant/verbs.ts';
import { describeAct } from '../../programs/acts.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import type { Finding } from '../../vet/report.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';

const colours = {
  pass: style.green,
  notice: style.dim,
  consent: style.yellow,
  incomplete: style.magenta,
  block: style.red,
};

export function levelLabel(level: Level | Verdict): string {
  return level === 'notice' ? style.dim(level) : style.bold(colours[level](level));
}

/** One row a kind, as wide as the screen. Sensitive values come first and are never cut. */
export function capabilityRows(capabilities: readonly Capability[], width = screenWidth() - 30): string[][] {
  return capabilityKinds.flatMap((kind) => {
    const all = capabilities.filter((capability) => capability.kind === kind);
    if (kind === 'act')
      return all.map(({ value, commands }, index) => [
        index === 0 ? verbs.act : '',
        style.yellow(oneLine(describeAct(value, commands), 400)),
      ]);
    const sensitive = all.filter(isSensitive).map(({ value }) => oneLine(value, 200));
    let room = width - sensitive.join(', ').length;
    const plain = all.filter((capability) => !isSensitive(capability)).map(({ value }) => oneLine(value, 200));
    // Tools and hosts are what is being approved, so all of them are shown.
    const shown = plain.filter(
      (value, index) => (room -= value.length + 2) > 0 || index === 0 || kind === 'tool' || kind === 'host',
    );
    const more = plain.length > shown.length ? style.dim(` and ${plain.length - shown.length} more`) : '';
    return all.length > 0 ? [[verbs[kind], [...sensitive.map(style.yellow), ...shown].join(', ') + more]] : [];
  });
}

/** Every finding above a notice, and the first few notices. */
export function findingRows(findings: readonly Finding[], mostNotices = 4, mark = ''): string {
  let notices = 0;
  const shown = findings.filter(({ level }) => level !== 'notice' || ++notices <= mostNotices);
  const rows = shown.map(({ level, rule, file, line, message, waived }) => [
    mark + levelLabel(level),
    `${style.cyan(`${oneLine(file)}:${line}`)}  ${oneLine(message, level === 'notice' ? Math.max(screenWidth() - file.length - rule.length - 26, 40) : 400)} ${style.dim(`[${rule}${waived ? ', waived' : ''}]`)}`,
  ]);
  if (notices > mostNotices)
    rows.push(['', style.dim(`and ${count(notices - mostNotices, 'more notice')}; \`skillmoat inspect\` shows all`)]);
  return table(rows, '    ');
}
