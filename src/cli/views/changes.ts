import type { Changes } from '../../install/proposed-grant.ts';
import type { Review } from '../../install/review.ts';
import { reviewStatements } from '../../review/wording/review-statements.ts';
import { capabilityStatements, findingStatements } from '../../review/wording/statements.ts';
import { signatureName } from '../../skill/signature/signature.ts';
import type { FileDiff } from '../../skill/text-diff.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { statementView } from './report-parts.ts';

/** An update: what it can newly do, worst first, then what it no longer does, then the text. */
export function changesView(
  review: Review,
  { capabilities, findings, files }: Changes,
  mostPatchLines: number,
): string {
  // What an update gains is what is being approved, so none of it is cut.
  const statements = reviewStatements(review);
  const isTrifling = review.need === 'yes' && statements.every(({ weight }) => weight === 'minor');
  const gained = statements.map((statement) =>
    statementView({ ...statement, most: Infinity }, statement.weight === 'grave' ? '!' : '+'),
  );
  const lost = [
    ...findingStatements(findings.removed.filter(({ level }) => level !== 'notice')),
    ...capabilityStatements({ capabilities: capabilities.removed }, true),
  ].map(({ lead, items, finding }) => statementView({ lead, items: finding ? [] : items, weight: 'minor' }));
  // A sound signature is one line of a thousand or more characters, and the notes say what it proves.
  const isSigned = review.signature && review.signature.status !== 'changed';
  const isNewerTag = review.origin.refType === 'tag' && review.origin.ref !== review.changes?.from.ref;
  const shown = files?.map((file) =>
    isSigned && file.path === signatureName && mostPatchLines < Infinity ? { ...file, patch: '' } : file,
  );
  return [
    ...(gained.length > 0
      ? [`  ${style.bold(isTrifling ? 'Gains nothing of note' : 'To approve')}`, ...gained]
      : ['  It can do nothing new.']),
    ...(lost.length > 0 ? [`  ${style.bold('No longer')}`, ...lost] : []),
    `  ${style.bold('Files')}`,
    shown
      ? patchView(shown, mostPatchLines, isNewerTag ? 'diff --latest' : 'diff')
      : '    the installed version can no longer be had for comparison',
  ].join('\n');
}

export function patchView(files: readonly FileDiff[], mostLines: number, command = 'diff'): string {
  let room = mostLines;
  const colours: Record<string, (text: string) => string> = { '+': style.green, '-': style.red, '@': style.dim };
  const lines = files.flatMap(({ path, change, patch }) => {
    const text = patch ? patch.split('\n') : [];
    const shown = text
      .slice(0, Math.max(room, 0))
      .map((line) => `      ${(colours[line[0]!] ?? String)(line.replace(/\r$/, ''))}`);
    room -= text.length;
    return [
      `    ${style.cyan(oneLine(path))} ${style.dim(change === 'mode' ? 'execute bit changed' : patch === undefined ? `${change}, binary` : change)}`,
      ...shown,
    ];
  });
  if (room < 0) lines.push(style.dim(`    and ${count(-room, 'more line')}; \`skillmoat ${command}\` shows all`));
  return lines.join('\n');
}
