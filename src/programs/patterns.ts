import { matchesWildcard } from '../text/wildcard.ts';
import type { Options } from './shell/options.ts';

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
const fits = (token: string, word: string) => token.split('|').some((choice) => matchesWildcard(choice, word));

export function matchCommand(patterns: Patterns | undefined, options: Options): Match | undefined {
  for (const pattern of patterns?.split(', ') ?? []) {
    const tokens = pattern.split(' ');
    const holds = (token: string) =>
      options.spellings.some((option) => fits(token.replace('!', ''), option)) !== token.startsWith('!');
    const words = tokens.filter((token) => !isOptionToken(token));
    const match = matchOperands(words, options, 0);
    if (match && tokens.filter(isOptionToken).every(holds)) return match;
  }
  return undefined;
}

/** The keys whose patterns match. */
export function keysMatching<Key extends string>(table: { [key in Key]?: Patterns } = {}, options: Options): Key[] {
  return (Object.keys(table) as Key[]).filter((key) => matchCommand(table[key], options));
}

/** An operand just after an option that the table does not know may be its value, so it can be passed over. */
function matchOperands(tokens: string[], options: Options, at: number): Match | undefined {
  const [token, ...rest] = tokens;
  const word = options.operands[at];
  const here = token === '...' ? matchOperands(rest, options, at) : undefined;
  if (here || !token || (token === '$' && word === undefined)) return here ?? { words: [], end: at };
  if (word === undefined || at > furthestSubcommand) return undefined;
  const taken =
    (token === '...' || fits(token, word)) && matchOperands(token === '...' ? tokens : rest, options, at + 1);
  if (taken) return { words: [word, ...taken.words], end: taken.end };
  return options.afterOption.has(at) ? matchOperands(tokens, options, at + 1) : undefined;
}
