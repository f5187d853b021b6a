import { prerequisiteNotes, unmetHeading, type Needing, type NeedsNote } from '../../review/wording/needs.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';
import { linesOf } from './report-parts.ts';

const mostUnmet = 5;
const labelWidth = 14;

/** What cannot be made to work. It goes above all else that is said of a skill. */
export function unmetLines({ name, needs }: Needing, most = mostUnmet): string[] {
  const unmet = needs?.unmet ?? [];
  if (unmet.length === 0) return [];
  const rest = unmet.length > most ? [`and ${unmet.length - most} more; \`skillmoat inspect\` shows all`] : [];
  return [
    style.yellow(unmetHeading(name)),
    ...[...unmet.slice(0, most), ...rest].flatMap((sentence) =>
      linesOf(oneLine(sentence), 4).map((line, index) => `  ${index === 0 ? '-' : ' '} ${line}`),
    ),
  ];
}

export function unmetOfMany(reviews: readonly Needing[]): string[] {
  const broken = reviews.filter(({ needs }) => needs?.unmet.length);
  const rest = broken.slice(mostUnmet).map(({ name }) => oneLine(name));
  return [
    ...broken.slice(0, mostUnmet).flatMap((review) => unmetLines(review, 1)),
    ...(rest.length > 0 ? [style.yellow(`Nor will ${listSome(rest)}.`)] : []),
  ];
}

/** For many skills at once: why the dependencies come, and what is missing in all. */
export function needsOfMany(reviews: readonly Needing[]): string[] {
  const reasons = reviews.flatMap(({ name, needs }) =>
    needs?.neededBy?.place ? `${name}, for ${needs.neededBy.name} (${needs.neededBy.place})` : [],
  );
  const adapted = reviews.filter(
    ({ adaptation }) => adaptation?.brought ?? adaptation?.rewritten ?? adaptation?.fetched,
  );
  const seeAlso = [...new Set(reviews.flatMap(({ needs }) => (needs?.neededBy ? [] : (needs?.seeAlso ?? []))))];
  const notes: NeedsNote[] = [
    ...reasons.map((reason, index): NeedsNote => [index === 0 ? 'also adds' : '', oneLine(reason)]),
    [
      'completed',
      adapted.length > 0
        ? `${listSome(
            adapted.map(({ name }) => oneLine(name)),
            5,
          )}: files brought in, or paths rewritten`
        : '',
    ],
    ['see also', seeAlso.length > 0 ? oneLine(`${listSome(seeAlso)}, not installed`) : ''],
    ...prerequisiteNotes(reviews.flatMap(({ prerequisites = [] }) => prerequisites.filter(({ missing }) => missing))),
  ];
  const said = notes.filter(([, text]) => text);
  return said.length > 0 ? [notesTable(said)] : [];
}

/** What is unmet, added or missing, in a line each, for a screen that has no room for more. */
export function briefNeedsOfMany(reviews: readonly Needing[]): string[] {
  const missing = reviews.flatMap(({ prerequisites = [] }) => prerequisites.filter((each) => each.missing));
  const lists: [string, readonly { name: string }[]][] = [
    ['will not work as meant', reviews.filter(({ needs }) => needs?.unmet.length)],
    ['also adds', reviews.filter(({ needs }) => needs?.neededBy)],
    ['missing here', missing],
  ];
  return lists.flatMap(([label, all]) => {
    const names = [...new Set(all.map(({ name }) => name))];
    return names.length > 0 ? `  ${oneLine(`${label} (${names.length}): ${names.join(', ')}`, screenWidth() - 3)}` : [];
  });
}

export function notesTable(notes: readonly NeedsNote[], indent = '  '): string {
  const rows = notes.flatMap(([label, text]) =>
    linesOf(text, labelWidth + indent.length).map((line, index) => [index === 0 ? style.dim(label) : '', line]),
  );
  return table(rows, indent);
}
