import { keysMatching, matchCommand } from '../../programs/patterns.ts';
import { readOptions } from '../../programs/shell/options.ts';
import { isDynamic, baseName } from '../../programs/shell/word.ts';
import { programNamed } from '../../programs/table.ts';
import type { CodeUnit } from '../code-unit.ts';
import type { Frame } from '../flow/frame.ts';
import { destructiveCommand } from './deletes.ts';
import { defineRule } from './rule.ts';
import { persistence } from './writes.ts';

/** Programs whose name, in a sentence, is more often the word. */
const alsoAWord = new Set(
  `at column cut date diff dig env file find fold head host http https id install kill less more nice paste ping rev script security
  sleep sort stat strings tail timeout touch trash tree watch which`.split(/\s+/),
);

/** A commit's hash, or a stand-in such as `my-app`. */
const standIn = /^(?:(?:my|your)[-_].*|(?=.*\d)[\da-f]{7,40})$/;
/** Four plain words or more, with no flag, path or value among them. */
const sentence = /^[a-z]+(?: [A-Za-z]+[,.:]?){3,}$/;
/** JavaScript's or Python's, in a block that is labelled as shell. */
const importStatement = /^(?:import (?:\{|.* from )|from [\w.]+ import )/;
const choicesOf = new WeakMap<CodeUnit, Set<string>>();

export function isWellKnown(program: string): boolean {
  return programNamed(program) !== undefined && !programNamed(program)!.builtin && !alsoAWord.has(program);
}

/** In Markdown, what parses as a command is often a phrase, example output or another language. */
export function isCommand({ unit, language }: Frame, argv: string[]): boolean {
  const path = argv[0] ?? '';
  const program = baseName(path);
  const args = argv.slice(1, 12);
  if (language === 'powershell' && args.length === 0 && !isWellKnown(program)) return false;
  if (unit.origin === 'script' || unit.origin === 'autorun' || unit.language !== 'shell')
    return /^[\w][\w.+-]{0,63}$/.test(program);
  if (!/^[a-z][a-z\d_+-]{0,40}(\.(\d+|sh|py|[cm]?js))?$/.test(program) || /^[=:(]/.test(args[0] ?? '')) return false;
  if (
    !isWellKnown(program) &&
    path === program &&
    (standIn.test(program) || sentence.test([program, ...args].join(' ')) || isChoice(unit, program))
  )
    return false;
  if (unit.origin === 'fence') return !importStatement.test([program, ...args].join(' '));
  // In a sentence, `update --all` is more often a subcommand of a tool that has already been named.
  if (!programNamed(program) && /^[a-z]+ -/.test(argv.join(' '))) return false;
  return (
    args.length > 0 && (isWellKnown(program) || path.startsWith('./') || args.some((arg) => /^--?[a-z]/.test(arg)))
  );
}

/** A usage line writes `--style solid|dashed|dotted`, which also parses as a pipeline. */
function isChoice(unit: CodeUnit, word: string): boolean {
  if (!choicesOf.has(unit)) {
    const lists = unit.text.match(/(?<=[\w"])(?:\|"?[\w-]{1,40}"?){2,40}|(?<=[\w"])\|"?[\w-]{1,40}["\]]/g);
    choicesOf.set(unit, new Set(lists?.flatMap((list) => list.match(/[\w-]+/g)!)));
  }
  return choicesOf.get(unit)!.has(word);
}

export const elevatedCommand = defineRule('elevated-command', 'notice', {
  title: 'A command runs as root',
  why: 'It can change anything on the machine.',
  advice: 'Check that the command needs that.',
});

export const unpinnedInstall = defineRule('unpinned-install', 'notice', {
  title: 'A package is installed without a version',
  why: 'The newest release is installed, whatever it holds by then.',
  advice: 'Install a version that you trust first, or ask the author to pin one.',
});

const risks = {
  root: [elevatedCommand, 'Runs as root'],
  loss: [destructiveCommand, 'Cannot be undone'],
  job: [persistence, 'Sets up a job'],
} as const;
const packageName = /^@?[a-z][^=]*$/i;
const versionOrFile = /.@v?\d|\.(whl|tgz|txt)$/;

/** Reports what a command line shows by itself. */
export function noteRisks(at: Frame, name: string, args: string[]): void {
  const { ledger } = at.skill;
  const program = programNamed(name) ?? {};
  const options = readOptions(args.slice(0, 100), program.valued);
  for (const [rule, what] of keysMatching(program.risks, options).map((risk) => risks[risk]))
    ledger.finding(at, rule, `${what}: ${[name, ...args].join(' ').slice(0, 400)}`);
  const launch = matchCommand(program.fetches, options);
  const start = (launch ?? matchCommand(program.installs, options))?.end ?? Infinity;
  const unpinned = options.operands
    .slice(start, launch ? start + 1 : undefined)
    .filter((operand) => packageName.test(operand) && !isDynamic(operand) && !versionOrFile.test(operand));
  if (unpinned.length > 0 && !args.includes('--version'))
    ledger.finding(at, unpinnedInstall, `Installs ${unpinned.join(', ')} without a version`);
}
