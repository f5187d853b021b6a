import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import { except, type Capability } from '../capability.ts';
import type { RaisedObjection } from './objection.ts';

/** What one skill would have to be granted. `current` is the approval of its files as they are. */
export interface Remedy {
  skill: string;
  folder: string;
  capabilities: Capability[];
  current?: boolean;
}

const mostReasons = 3;
const mostFlags = 8;
const mostSpelledOut = 2;
const longestSentence = 800;

/** Which skill, what it is about to do and why that matters; then how to allow it for good. */
export function explain(objections: readonly RaisedObjection[], unopposed: string[] = []): string {
  const skillsByReason = new Map<string, Set<string>>();
  for (const { reason, skill } of objections)
    skillsByReason.set(reason, new Set([...(skillsByReason.get(reason) ?? []), ...(skill ? [skill.name] : [])]));

  let previous: string | undefined;
  const sentences = [...skillsByReason].slice(0, mostReasons).map(([reason, names]) => {
    const skills = listSome([...names], 3);
    const who =
      skills === previous ? 'It also' : names.size > 1 ? `Each of the skills ${skills}` : `The skill ${skills}`;
    previous = skills;
    return names.size > 0 ? `${who} ${reason}.`.replace(/^It also would/, 'It would also') : `${reason}.`;
  });
  if (skillsByReason.size > mostReasons) sentences.push(`And ${skillsByReason.size - mostReasons} more.`);
  if (unopposed.length > 0 && objections.every(({ remedy }) => typeof remedy === 'object' && remedy.kind !== 'script'))
    sentences.push(`That is open to ${listSome(unopposed, 3)}, but a call does not tell which active skill it is for.`);
  const commands = remedyCommands(remediesOf(objections));
  if (commands.length > 0) sentences.push(`To allow it for good: ${commands.join('; ')}.`);
  return sentences.map((sentence) => oneLine(sentence, longestSentence)).join(' ');
}

/** The question ends only once every skill has its grant, so none is left out. Many that need the same share a command. */
function remedyCommands(remedies: readonly Remedy[]): string[] {
  const byCommand = groupBy(remedies, (remedy) => grantCommand({ ...remedy, skill: 'SKILL' }));
  return [...byCommand].flatMap(([command, alike]) =>
    alike.length > mostSpelledOut
      ? `\`${command}\` for each of ${alike.map(({ skill }) => skill).join(', ')}`
      : alike.map((remedy) => `\`${grantCommand(remedy)}\``),
  );
}

/** None where a part of the call is the user's alone or its skill is not installed, since no grant would end that question. */
export function remediesOf(objections: readonly RaisedObjection[]): Remedy[] {
  if (objections.some(({ skill }) => !skill || skill.notInstalled)) return [];
  return mergeRemedies(
    objections.flatMap(({ skill, remedy }): Remedy[] => {
      if (!skill || !remedy) return [];
      const whose = { skill: skill.name, folder: skill.folder };
      return [
        remedy === 'current' ? { ...whose, capabilities: [], current: true } : { ...whose, capabilities: [remedy] },
      ];
    }),
  );
}

/** One remedy for each skill. */
export function mergeRemedies(remedies: readonly Remedy[]): Remedy[] {
  const merged = new Map<string, Remedy>();
  for (const remedy of remedies) {
    const { capabilities = [], current } = merged.get(remedy.folder) ?? {};
    merged.set(remedy.folder, {
      ...remedy,
      capabilities: [...capabilities, ...except(remedy.capabilities, capabilities)],
      current: current ?? remedy.current,
    });
  }
  return [...merged.values()];
}

/** @example grantCommand(remedy) // "skillmoat grant release --act 'publish:npm publish'" */
export function grantCommand({ skill, capabilities, current }: Remedy, most = mostFlags): string {
  const flags = capabilities.slice(0, most).map(({ kind, value }) => `--${kind} ${shellWord(value)}`);
  return ['skillmoat grant', shellWord(skill), ...(current ? ['--current'] : []), ...flags].join(' ');
}
