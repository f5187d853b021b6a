import { programNamed } from '../table.ts';
import type { Assignment, Word } from './command.ts';
import { hasOption, readOptions, valuesOf } from './options.ts';
import { hole, baseName, wordOf } from './word.ts';

export interface Wrapped {
  commands: Word[][];
  assignments: Assignment[];
  /** The folder that it changes to first. */
  folder?: string;
  /** Whether it does nothing but start them. */
  only: boolean;
}

/** The commands that a command starts from its own arguments, if any. */
export function unwrap(words: Word[]): Wrapped | undefined {
  const program = baseName(words[0]!.value);
  if (program === 'find') return findActions(words);
  const { wraps: wrapper, valued } = programNamed(program) ?? {};
  if (!wrapper || (wrapper.after && wrapper.after !== words[1]?.value)) return undefined;
  const start = wrapper.after ? 2 : 1;
  const args = words.slice(start).map((word) => word.value);
  const options = readOptions(args, valued, true);
  if (wrapper.inert && hasOption(options, wrapper.inert)) return undefined;

  let first = start + (options.positions[0] ?? args.length) + (wrapper.skip ?? 0);
  const assignments: Assignment[] = [];
  if (program === 'env' && words[first]?.value === '-') first++;
  for (let assignment; (assignment = assignmentIn(words[first])); first++) assignments.push(assignment);
  let inner = words.slice(first);
  if (inner.length === 0) return undefined;
  if (program === 'flock' && inner[0]!.value === '-c') inner = [wordOf('sh'), ...inner];
  if (program === 'xargs') {
    const [marker] = valuesOf(options, '-I -J');
    inner = marker ? inner.map((word) => fillIn(word, marker)) : [...inner, wordOf(hole, [{ kind: 'input' }], '')];
  }
  const [folder] = valuesOf(options, program === 'env' ? '-C --chdir' : '--chdir --directory');
  return { commands: [inner], assignments, folder, only: start === 1 };
}

/** Reads a word such as `NAME=value`. */
export function assignmentIn(word: Word | undefined): Assignment | undefined {
  const name = word && /^([A-Za-z_]\w*)=/.exec(word.value)?.[1];
  return name ? { name, values: [wordOf(word.value.slice(name.length + 1), word.expansions, word.text)] } : undefined;
}

function findActions(words: Word[]): Wrapped | undefined {
  const commands: Word[][] = [];
  const root = words[1] && !words[1].dynamic && !words[1].value.startsWith('-') ? `${words[1].value}/` : './';
  const name = words.find((word, index) => !word.dynamic && /^-i?name$/.test(words[index - 1]?.value ?? ''));
  const found = `${root.slice(0, 256)}${hole}${name ? `/${name.value.slice(0, 256)}` : ''}`;
  let open: Word[] | undefined;
  for (const word of words) {
    if (open && (word.value === ';' || word.value === '+')) open = undefined;
    else if (open) open.push(fillIn(word, '{}', found));
    else if (/^-(exec|ok)(dir)?$/.test(word.value)) commands.push((open = []));
  }
  return commands.length > 0 ? { commands, assignments: [], only: false } : undefined;
}

function fillIn(word: Word, marker: string, filling = hole): Word {
  if (!word.value.includes(marker)) return word;
  const own = word.expansions.values();
  const expansions: Word['expansions'] = [];
  const pieces = word.value.split(marker);
  pieces.forEach((piece, index) => {
    if (index > 0) expansions.push({ kind: 'input' });
    for (const character of piece) if (character === hole) expansions.push(own.next().value ?? { kind: 'input' });
  });
  return wordOf(pieces.join(filling), expansions, word.text);
}
