import type { Changes, Review } from '../../install/review.ts';
import type { FileDiff } from '../../skill/text-diff.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { capabilityRows, findingRows } from './report-parts.ts';

/** An update: capabilities first, then findings, then the text. */
export function changesView(
  { report }: Review,
  { capabilities, lifted, findings, files }: Changes,
  mostPatchLines: number,
): string[] {
  const signed = (sign: string, rows: string[][]) => rows.map(([verb, values]) => [`${sign} ${verb}`, values!]);
  const rows = [
    ...signed(style.yellow('+'), capabilityRows(capabilities.added, Infinity)),
    ...lifted.map((restriction) => [`${style.yellow('+')} drops`, oneLine(restriction, 200)]),
    ...signed(style.dim('-'), capabilityRows(capabilities.removed)),
  ];
  const remaining = report.findings.filter(
    (finding) => finding.level !== 'notice' && !findings.added.includes(finding),
  );
  const found = [
    findingRows(findings.added, 8, `${style.yellow('+')} `),
    findingRows(findings.removed, 4, `${style.dim('-')} `),
    findingRows(remaining, 0, '  '),
  ].filter(Boolean);
  const section = (title: string, body: string) =>
    `  ${style.bold(title)}${body ? `\n${body}` : style.dim('  no change')}`;
  return [
    section('Capabilities', table(rows, '    ')),
    section('Findings', found.join('\n')),
    section(
      'Files',
      files ? patchView(files, mostPatchLines) : '    the installed version can no longer be had for comparison',
    ),
  ];
}

function patchView(files: readonly FileDiff[], mostLines: number): string {
  let room = mostLines;
  const colours: Record<string, (text: string) => string> = { '+': style.green, '-': style.red, '@': style.dim };
  const lines = files.flatMap(({ path, change, patch }) => {
    const text = patch?.split('\n') ?? [];
    const shown = text
      .slice(0, Math.max(room, 0))
      .map((line) => `      ${(colours[line[0]!] ?? String)(line.replace(/\r$/, ''))}`);
    room -= text.length;
    return [
      `    ${style.cyan(oneLine(path))} ${style.dim(change === 'mode' ? 'execute bit changed' : patch === undefined ? `${change}, binary` : change)}`,
      ...shown,
    ];
  });
  if (room < 0) lines.push(style.dim(`    and ${count(-room, 'more line')}; \`skillmoat diff\` shows all`));
  return lines.join('\n');
}
