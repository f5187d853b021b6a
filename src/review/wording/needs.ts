import { commandsFor, type CheckedPrerequisite } from '../../install/needs/machine/check-prerequisites.ts';
import type { Review } from '../../install/review.ts';
import { pluginServers } from '../../skill/plugin.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { mappingOf } from '../../text/record.ts';
import { count, listSome } from '../../text/wording.ts';

export type Needing = Pick<Review, 'name' | 'needs' | 'adaptation' | 'prerequisites'> & Partial<Pick<Review, 'bundle'>>;
export type NeedsNote = [label: string, text: string];

const mostNames = 12;
const labels = { program: 'programs', python: 'Python', npm: 'npm', variable: 'variables', mcp: 'MCP servers' };

export const unmetHeading = (name: string): string => `${oneLine(name)} will not work as its author meant:`;

/** What comes with a skill, how its copy differs from its source, and what it needs on this machine. */
export function needsNotes({ needs, adaptation, prerequisites = [], bundle }: Needing): NeedsNote[] {
  const servers = (bundle ? pluginServers(bundle) : []).map(({ name, settings }) => {
    const { command, url } = mappingOf(settings);
    return command || url ? name : `${name} (has no address yet)`;
  });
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
    ['its servers', listSome(servers, mostNames)],
    ...prerequisiteNotes(prerequisites),
  ];
  return notes.flatMap(([label, text]): NeedsNote[] => (text ? [[label, oneLine(text, 2000)]] : []));
}

export function prerequisiteNotes(prerequisites: readonly CheckedPrerequisite[]): NeedsNote[] {
  const names = (group: CheckedPrerequisite[], missing: boolean) =>
    listSome([...new Set(group.filter((each) => each.missing === missing).map(({ name }) => name))], mostNames);
  const lists = Array.from(
    groupBy(prerequisites, ({ kind }) => kind),
    ([kind, group]): NeedsNote => {
      const [here, missing] = [names(group, false), names(group, true)];
      return [labels[kind], [here, missing && `missing here: ${missing}`].filter(Boolean).join('; ')];
    },
  );
  return [
    ...lists,
    ...commandsFor(prerequisites).map((command, index): NeedsNote => [index === 0 ? 'get them' : '', command]),
  ];
}
