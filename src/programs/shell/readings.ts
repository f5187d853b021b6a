import { groupBy } from '../../text/order.ts';
import type { Command, Word } from './command.ts';
import { hole } from './word.ts';

/** For one command, and for a whole line. */
const [mostEach, mostInAll] = [32, 256];
/** An act shows in a command's first words, and in the start of each. */
const [mostWords, longestWord] = [64, 200];

/**
 * What a line's commands may also be, where the line itself gives a variable its values: a loop's items, an array, a
 * default, one of several assignments, or the arguments of a function's calls.
 *
 * @example otherReadings(readShell('for a in plan apply; do tofu $a; done').commands) // [['tofu', 'plan'], ['tofu', 'apply']]
 */
export function otherReadings(commands: readonly Command[]): string[][] {
  const open = commands.filter(({ words, wraps }) => !wraps && words.some((word) => word.value === hole));
  if (open.length === 0) return [];
  const assigned = groupBy(
    commands.flatMap(({ assignments }) => assignments),
    ({ name }) => name,
  );
  const calls = groupBy(commands, ({ words }) => words[0]?.value);

  /** Each is a run of arguments. */
  const choicesFor = ({ value, expansions: [expansion], text }: Word, given: Word[] | undefined): string[][] => {
    if (value !== hole || expansion?.kind !== 'variable' || expansion.altered) return [[value.slice(0, longestWord)]];
    const { name, quoted, operands } = expansion;
    if (given && /^[@*]$/.test(name)) return [valuesOf(given)];
    const lists = (assigned.get(name) ?? []).slice(0, mostEach);
    if (text.includes('[@]') && lists.length > 0) return lists.map(({ values }) => valuesOf(values));
    const argument = /^[1-9]$/.test(name) ? given?.[Number(name) - 1] : undefined;
    const known = [
      ...(argument ? [argument] : []),
      ...lists.flatMap(({ values }) => values.slice(0, mostEach)),
      ...operands,
    ];
    return known.length > 0 ? valuesOf(known).map((each) => (quoted ? [each] : each.trim().split(/\s+/))) : [[value]];
  };

  const readings: string[][] = [];
  for (const { words, inFunction } of open.slice(0, mostInAll)) {
    const callers = (inFunction !== undefined && calls.get(inFunction)?.slice(0, mostEach)) || [undefined];
    for (const caller of callers) {
      const lines = combinations(
        words.slice(0, mostWords).map((word) => choicesFor(word, caller?.words.slice(1, mostWords))),
      );
      readings.push(...lines.filter((line) => line.join('\0') !== valuesOf(words).join('\0')));
      if (readings.length >= mostInAll) return readings;
    }
  }
  return readings;
}

function valuesOf(words: readonly Word[]): string[] {
  return words.slice(0, mostWords).map(({ value }) => value.slice(0, longestWord));
}

function combinations(choices: string[][][]): string[][] {
  let lines: string[][] = [[]];
  for (const runs of choices)
    lines = lines
      .flatMap((line) => runs.slice(0, mostEach).map((run) => [...line, ...run].slice(0, mostWords)))
      .slice(0, mostEach);
  return lines;
}
