import { matchesWildcard } from '../text/wildcard.ts';
import type { ParsedOptions } from './shell/options.ts';

/**
 * Command lines without their program, separated by commas: `'auth token, auth status -t|--show-token'`.
 * Words match the first operands in order, and options match anywhere. `a|b` is either, `*` any text within a word,
 * `...` any number of operands, `$` the end of them, `-o=yaml` an option with its value, and `!-n` an absent option.
 */
export type Patterns = string;

export interface Match {
  /** The operands that the pattern took, and how many operands lie behind it. */
  words: string[];
  end: number;
}

/** No subcommand stands further back among the operands. */
const furthestSubcommand = 24;
const isOptionToken = (token: string) => token.startsWith('-') || token.startsWith('!-');

/** One word or option of a pattern, with its choices sorted by whether they hold a wildcard. */
interface PatternToken {
  text: string;
  exact: string[];
  wild: string[];
}

const fits = ({ exact, wild }: PatternToken, word: string) =>
  exact.includes(word) || wild.some((choice) => matchesWildcard(choice, word));

/** A scan tries the same few patterns on thousands of commands. */
const parsed = new Map<Patterns, { words: PatternToken[]; flags: PatternToken[] }[]>();

export function matchCommand(patterns: Patterns | undefined, options: ParsedOptions): Match | undefined {
  if (patterns === undefined) return undefined;
  if (!parsed.has(patterns)) parsed.set(patterns, patterns.split(', ').map(parsePattern));
  const holds = (flag: PatternToken) =>
    options.spellings.some((option) => fits(flag, option)) !== (flag.text[0] === '!');
  for (const { words, flags } of parsed.get(patterns)!) {
    const match = flags.every(holds) && matchOperands(words, 0, options, 0);
    if (match) return match;
  }
  return undefined;
}

function parsePattern(pattern: string) {
  const tokens = pattern.split(' ').map((text): PatternToken => {
    const choices = text.replace(/^!(?=-)/, '').split('|');
    return {
      text,
      exact: choices.filter((each) => !each.includes('*')),
      wild: choices.filter((each) => each.includes('*')),
    };
  });
  return {
    words: tokens.filter(({ text }) => !isOptionToken(text)),
    flags: tokens.filter(({ text }) => isOptionToken(text)),
  };
}

/** The keys whose patterns match. */
export function keysMatching<Key extends string>(
  table: { [key in Key]?: Patterns } = {},
  options: ParsedOptions,
): Key[] {
  return (Object.keys(table) as Key[]).filter((key) => matchCommand(table[key], options));
}

/** An operand just after an option that the table does not know may be its value, so it can be passed over. */
function matchOperands(tokens: PatternToken[], index: number, options: ParsedOptions, at: number): Match | undefined {
  const token = tokens[index];
  const word = options.operands[at];
  const isAny = token?.text === '...';
  const here = isAny ? matchOperands(tokens, index + 1, options, at) : undefined;
  if (here || !token?.text || (token.text === '$' && word === undefined)) return here ?? { words: [], end: at };
  if (word === undefined || at > furthestSubcommand) return undefined;
  const taken = (isAny || fits(token, word)) && matchOperands(tokens, isAny ? index : index + 1, options, at + 1);
  if (taken) return { words: [word, ...taken.words], end: taken.end };
  // `...` has passed over it already, and trying that twice would double the work with each option.
  return !isAny && options.afterOption.has(at) ? matchOperands(tokens, index, options, at + 1) : undefined;
}
