import { commandsFor, type CheckedPrerequisite } from '../../install/needs/machine/check-prerequisites.ts';
import type { Review } from '../../install/review.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';
import { linesOf } from './report-parts.ts';

type Needing = Pick<Review, 'name' | 'needs' | 'adaptation' | 'prerequisites'>;
type Note = [label: string, text: string];

const mostUnmet = 5;
const mostNames = 12;
const labelWidth = 14;
const labels = { program: 'programs', python: 'Python', npm: 'npm', variable: 'variables', mcp: 'MCP servers' };

/** What cannot be made to work. It goes above all else that is said of a skill. */
export function unmetLines({ name, needs }: Needing, most = mostUnmet): string[] {
  const unmet = needs?.unmet ?? [];
  if (unmet.length === 0) return [];
  const rest = unmet.length > most ? [`and ${unmet.length - most} more; \`skillmoat inspect\` shows all`] : [];
  return [
    style.yellow(`${oneLine(name)} will not work as its author meant:`),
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

/** What comes with a skill, how its copy differs from its source, and what it needs on this machine. */
export function needsNotes({ needs, adaptation, prerequisites = [] }: Needing): Note[] {
  const { skills = [], neededBy, seeAlso = [] } = needs ?? {};
  const { brought = [], fetched = [], rewritten = {} } = adaptation ?? {};
  const paths = Object.values(rewritten).flatMap(Object.keys).length;
  const notes: [string, string | false | undefined][] = [
    ['needed by', neededBy && [neededBy.name, neededBy.place].filter(Boolean).join(', at ')],
    ['needs skills', listSome(skills, mostNames)],
    [
      'brings',
      brought.length > 0 && `${count(brought.length, 'file')} from outside its folder: ${listSome(brought, 3)}`,
    ],
    ['fetches', fetched.length > 0 && `from submodules or Git LFS: ${listSome(fetched, 3)}`],
    ['rewrites', paths > 0 && `${count(paths, 'path')} in ${listSome(Object.keys(rewritten), 3)}, to fit the copy`],
    ['see also', seeAlso.length > 0 && `${listSome(seeAlso)}, not installed`],
    ...prerequisiteNotes(prerequisites),
  ];
  return notes.flatMap(([label, text]): Note[] => (text ? [[label, oneLine(text, 2000)]] : []));
}

function prerequisiteNotes(prerequisites: readonly CheckedPrerequisite[]): Note[] {
  const names = (group: CheckedPrerequisite[], missing: boolean) =>
    listSome([...new Set(group.filter((each) => each.missing === missing).map(({ name }) => name))], mostNames);
  const lists = Array.from(
    groupBy(prerequisites, ({ kind }) => kind),
    ([kind, group]): Note => {
      const [here, missing] = [names(group, false), names(group, true)];
      return [labels[kind], [here, missing && `missing here: ${missing}`].filter(Boolean).join('; ')];
    },
  );
  return [
    ...lists,
    ...commandsFor(prerequisites).map((command, index): Note => [index === 0 ? 'get them' : '', command]),
  ];
}

/** The same for many skills at once: why the dependencies come, and what is missing in all. */
export function needsOfMany(reviews: readonly Needing[]): string[] {
  const reasons = reviews.flatMap(({ name, needs }) =>
    needs?.neededBy?.place ? `${name}, for ${needs.neededBy.name} (${needs.neededBy.place})` : [],
  );
  const adapted = reviews.filter(
    ({ adaptation }) => adaptation?.brought ?? adaptation?.rewritten ?? adaptation?.fetched,
  );
  const seeAlso = [...new Set(reviews.flatMap(({ needs }) => (needs?.neededBy ? [] : (needs?.seeAlso ?? []))))];
  const notes: Note[] = [
    ...reasons.map((reason, index): Note => [index === 0 ? 'also adds' : '', oneLine(reason)]),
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

export function notesTable(notes: readonly Note[], indent = '  '): string {
  const rows = notes.flatMap(([label, text]) =>
    linesOf(text, labelWidth + indent.length).map((line, index) => [index === 0 ? style.dim(label) : '', line]),
  );
  return table(rows, indent);
}
