import { matchCommand } from './patterns.ts';
import { isSecretFile } from './places.ts';
import type { Command } from './shell/command.ts';
import { readOptions } from './shell/options.ts';
import { baseName } from './shell/word.ts';
import { programNamed } from './table.ts';
import { variablesIn } from './variables-read.ts';

const mostFeeders = 32;
const printer = /^(echo|printf)$/;
/** These pick one value out of their input, as for a header. */
const picker = /^([ef]?grep|rg|sed|g?awk|cut|jq|yq)$/;
const hidesValues = /^-\w*[cqov]/;
const secretWord = /token|secret|passw|credential|(^|[|_])key/i;

export const argvOf = ({ words }: Command) => words.map(({ value }) => value);

/** A here-document, or what `echo`, `printf` or `cat` with one pipes in. */
export function textFedTo({ redirects, input }: Command): string {
  const documents = (own: Command['redirects']) => own.flatMap(({ kind, word }) => (kind === 'text' ? word.value : []));
  const piped = input.slice(0, mostFeeders).flatMap((feeder) => {
    const [program = '', ...args] = argvOf(feeder);
    return printer.test(program) ? args.filter((arg) => arg !== '%s').join(' ') : documents(feeder.redirects);
  });
  return [...documents(redirects), ...piped].join('\n');
}

/** The files that `cat` pipes in. */
export function filesFedTo({ input }: Command): string[] {
  return input.slice(0, mostFeeders).flatMap((feeder) => {
    const [program = '', ...args] = argvOf(feeder);
    return baseName(program) === 'cat' ? readOptions(args).operands : [];
  });
}

/** Whether the whole environment or a whole file of secrets reaches a command, through pipes and substitutions. */
export function isFedSecrets(command: Command): boolean {
  return feedersOf(command).some((feeder) => printsEnvironment(argvOf(feeder)) || namesSecretFile(feeder));
}

/** The commands whose output reaches a command whole. */
export function feedersOf(command: Command): Command[] {
  const found = [command];
  for (const { input, words } of found) {
    const substituted = words.flatMap(({ expansions }) =>
      expansions.flatMap((each) => ('commands' in each ? each.commands : [])),
    );
    const feeders = [...input, ...substituted].filter((feeder) => !picker.test(argvOf(feeder)[0] ?? ''));
    found.push(...feeders.slice(0, Math.max(mostFeeders - found.length, 0)));
  }
  return found.slice(1);
}

/** Text that only mentions such a file, as a pull request's description may, does not count. */
function namesSecretFile(command: Command): boolean {
  const argv = argvOf(command);
  const files = command.redirects.flatMap(({ kind, word }) => (kind === 'text' ? [] : word.value));
  return [...(printer.test(argv[0] ?? '') ? [] : argv), ...files].some(isSecretFile);
}

export function printsEnvironment([name = '', ...args]: string[]): boolean {
  const program = programNamed(baseName(name));
  return matchCommand(program?.printsEnvironment, readOptions(args, program?.valued)) !== undefined;
}

/** The variables whose values a command prints by name: `echo "$A"`, `printenv A`, or `cat` of a here-document. */
export function variablesPrintedBy(command: Command): string[] {
  const [program = '', ...args] = argvOf(command);
  if (baseName(program) === 'printenv') return args;
  if (printer.test(program)) return variablesIn(command.words);
  return program === 'cat'
    ? variablesIn(command.redirects.flatMap(({ kind, word }) => (kind === 'text' ? word : [])))
    : [];
}

/** The variables whose values a command shows to the agent. `env` and `env | grep -i token` show `*TOKEN`. */
export function variablesShownBy(command: Command): string[] {
  const [program = '', ...args] = argvOf(command);
  if (command.captured || command.redirects.some(({ descriptor }) => descriptor === 1)) return [];
  if (program.endsWith('env') && printsEnvironment([program, ...args])) return ['*TOKEN'];
  if (program.endsWith('grep') && command.input.some((feeder) => printsEnvironment(argvOf(feeder))))
    return args.some((arg) => secretWord.test(arg)) && !args.some((arg) => hidesValues.test(arg)) ? ['*TOKEN'] : [];
  return printer.test(program) ? variablesIn(command.words) : [];
}
