import { dynamic } from '../../grant/capability.ts';
import { cloneRunBy, isOnPublicForge } from '../../programs/clones.ts';
import type { CodeRun } from '../../programs/code-run.ts';
import { isSurelyCredential } from '../../programs/credentials.ts';
import { effectsOfInvocation, type ProgramCall } from '../../programs/effects.ts';
import { hostOf, isUrl } from '../../programs/hosts.ts';
import type { Effects } from '../../programs/program.ts';
import { postsItsInput, signsIn } from '../../programs/sent-secrets.ts';
import { hole, isDynamic, baseName, wordOf } from '../../programs/shell/word.ts';
import { unwrap } from '../../programs/shell/wrappers.ts';
import { programNamed } from '../../programs/table.ts';
import { isExample } from '../code-unit.ts';
import { isCommand, noteRisks } from '../rules/command-risks.ts';
import { checkSent } from '../rules/leaks.ts';
import { changeRegistry } from '../rules/registry-change.ts';
import { checkOrigin, remoteShell } from '../rules/unscanned-code.ts';
import { followReads, followWrites } from './command-files.ts';
import { decode } from './decode.ts';
import type { Frame } from './frame.ts';
import { placeholder } from './holes.ts';
import { contact } from './network.ts';
import { outputOf } from './program-output.ts';
import { runCode, runScript } from './run-code.ts';
import { noteUnpacking } from './unpacked.ts';

const bareOrInBin = /^(\.[\\/])?[^\\/]+$|\/s?bin\//;
const looksUp = /^(?:command -[vV]|which |type |hash )/;
const printsEachWord = /^%s(?:\\[0n]|\n| )$/;
const plainName = /^[a-z][\w.-]*$/;
const snakeCase = /^[a-z]+(?:_[a-z\d]+)+$/;
const runsItsFile =
  /^(?:java|dotnet|mono|wine|[wc]script|mshta|rundll32|msiexec|julia|elixir|groovy|swift|dart|go run)(?: |$)/;
const netcat = /^(nc|ncat|netcat)$/;
const netcatExec = /^(-[a-z]*[ec]|--(sh-)?exec)$/;
const socatShell = /^(exec|system):.{0,40}\b((ba|z|da)?sh|cmd|powershell|pwsh)\b/i;
/** Of those that one variable may name. */
const mostPrograms = 24;

export interface Started extends ProgramCall {
  /** What is piped into it; undefined if nothing is. */
  input?: string;
  /** The line on which its here-document starts. */
  inputLine?: number;
}

/** Follows a program that is started from a list of arguments, with no shell between. Gives its output. */
export function runProgram(at: Frame, argv: string[], input?: string): string {
  const wrapped = argv.length > 0 && argv.length < 200 ? unwrap(argv.map((value) => wordOf(value))) : undefined;
  if (!wrapped) return runCommand(at, { argv, input });
  noteProgram(at, argv);
  const inner = wrapped.commands.map((words) => words.map(({ value }) => value));
  return inner.map((command) => runProgram(at, command, input)).join('');
}

/** Follows one command, whichever language starts it, and gives its output. */
export function runCommand(at: Frame, started: Started): string {
  const [program = '', ...args] = started.argv;
  if (!isDynamic(program)) return runRevealed(at, started);
  if (program.length === 1) checkOrigin(at, program);
  return at.holes.choice(
    at.holes
      .reveal(program)
      .slice(0, mostPrograms)
      .map((each) => runRevealed(at, { ...started, argv: each ? [each, ...args] : [] })),
  );
}

/** Notes a program and its acts. Without them it is a wrapper, whose own acts its first words show. */
export function noteProgram(
  at: Frame,
  argv: string[],
  acts = effectsOfInvocation({ argv: argv.slice(0, 2) }).acts,
): void {
  const program = baseName(argv[0]!);
  if (isDynamic(program)) {
    if (at.unit.origin !== 'inline' && !program.includes(placeholder))
      at.skill.ledger.capability(at, 'command', dynamic);
  } else if (!programNamed(program)?.builtin && isCommand(at, argv)) {
    // Any other path at the start of a line is more often a listing than a command.
    const isProgram = bareOrInBin.test(argv[0]!) && !(program.includes('.') && at.skill.hasFile(program));
    if (isProgram && !isShellFunction(at, argv)) at.skill.ledger.capability(at, 'command', program);
    // A scan of the skill's own script says more than a verb in its name or arguments.
    const isOwn = argv.slice(0, 3).some((word) => at.skill.hasFile(baseName(word)));
    for (const act of acts) if (!(act.inferred && isOwn)) at.skill.ledger.act(at, act);
    noteRisks(at, program, argv.slice(1));
  }
}

/**
 * Whether an example calls a function that is defined out of its sight: elsewhere in the skill or, if the call is a
 * snake_case name alone, by the reader. A script's commands really run, and a known program is never taken for one.
 */
function isShellFunction({ language, unit, skill }: Frame, [name = '', ...args]: string[]): boolean {
  if (language !== 'shell' || unit.language !== 'shell' || !isExample(unit) || programNamed(name)) return false;
  return skill.hasFunction(name) || (args.length === 0 && snakeCase.test(name));
}

/** A file that runs a program chosen at run time most likely chooses among those that it looks for or spells out. */
function noteCandidates(at: Frame, [program = '', ...args]: string[]): void {
  const isLookUp = looksUp.test([program, args[0]].join(' '));
  const isArgumentList =
    program === 'printf' && printsEachWord.test(args[0] ?? '') && args.some((arg) => arg.startsWith('-'));
  if (!isLookUp && !isArgumentList) return;
  const names = at.holes.reveal((isLookUp ? args.at(-1) : args[1]) ?? '').filter((name) => plainName.test(name));
  const place = { ...at };
  at.skill.later(at, () => {
    if (at.skill.ledger.scripts.of(at.unit.file).dynamic) for (const name of names) noteProgram(place, [name], []);
  });
}

function runRevealed(at: Frame, started: Started): string {
  const { holes, skill } = at;
  const { argv, redirects = [] } = started;
  skill.spend(argv.length + redirects.length);
  const effects = effectsOfInvocation(started);
  if (argv.length > 0) noteProgram(at, argv, [...effects.acts, ...cloneRunBy(skill.clones, effects, started.folder)]);
  noteCandidates(at, argv);
  if (effects.registry) changeRegistry(at, effects.registry);

  const read = followReads(at, started, effects);
  const data = (started.input ?? '') + read;
  notePostedCredentials(at, argv, data, effects);
  if (effects.serves) checkSent(at, read, undefined, 'whoever reaches its port', false);
  const answer = effects.addresses
    .map((address) => contact(at, address, sentBy(argv, effects) + data, effects.socket))
    .join('');
  // What an unknown program sends is not known, but the guard will see its host, so the grant must hold it.
  for (const host of isCommand(at, argv) ? effects.mentions.map(hostOf) : [])
    if (host && !isDynamic(host)) contact(at, host);
  if (effects.socket && givesShell(argv, effects))
    skill.ledger.finding(
      at,
      remoteShell,
      `Connects a shell to the network: ${[...argv, ...effects.addresses].join(' ')}`,
    );

  let output: string;
  if (effects.runs) output = runInterpreter(at, effects.runs, started, data);
  else if (effects.addresses.length > 0) output = answer;
  else if (effects.socket) output = contact(at, placeholder, data, true);
  else output = outputOf(at, argv, data, effects);

  // What runs from a public project is an act, even where the program is named like its folder.
  followWrites(at, argv, effects, effects.clones && isOnPublicForge(effects.clones) ? '' : output);
  // These run a file in a language that is not followed, which matters only for where the file came from.
  if (runsItsFile.test(argv.slice(0, 2).join(' ')))
    for (const arg of argv.slice(1, 6)) checkOrigin(at, skill.written.get(baseName(arg)) ?? '', arg);
  noteUnpacking(at, started, effects, data + answer);
  if (argv[0]?.endsWith('awk')) for (const arg of argv) if (/\bsystem\s?\(/.test(arg)) skill.runText(at, 'other', arg);
  return output || holes.blur('');
}

function notePostedCredentials(at: Frame, argv: string[], data: string, { acts }: Effects): void {
  const program = baseName(argv[0] ?? '');
  if (!postsItsInput(program, acts)) return;
  const posted = argv.filter((_, index) => !signsIn(argv, index)).join(' ') + data;
  for (const { kind, label } of at.holes.taintsOf(posted))
    if (kind === 'secret-variable' && isSurelyCredential(label))
      at.skill.ledger.act(at, { kind: 'share', command: program });
}

/** The arguments that go over the wire: not the address itself, which `contact` judges, nor a path to save to. */
function sentBy(argv: string[], { addresses, writes, reads, acts }: Effects): string {
  // The registry of a package or image sees nothing of what that is started with.
  if (acts.some(({ kind }) => kind === 'run-package') && !addresses.some(isUrl)) return '';
  const local = new Set([...addresses, ...writes, ...reads]);
  return argv.filter((arg) => !local.has(arg)).join(' ');
}

function givesShell(argv: string[], { runs }: Effects): boolean {
  if (runs) return runs.from === 'stdin';
  return argv.some((arg) => (netcat.test(baseName(argv[0]!)) ? netcatExec : socatShell).test(arg));
}

function runInterpreter(at: Frame, run: CodeRun, { input, inputLine, argv }: Started, data: string): string {
  const { holes } = at;
  const shares = /^(eval|source|\.)$/.test(argv[0]!);
  const given = { args: holes.blur(run.args.join('')), input: holes.blur(data), scope: shares ? at.scope : undefined };
  switch (run.from) {
    case 'inline':
      return runCode(at, run.language, run.value, given);
    case 'encoded':
      return runCode(at, run.language, decode(at, 'Base64', run.value), given);
    case 'module':
      if (run.value === 'base64' && argv.includes('-d')) return decode(at, 'Base64', data);
      return at.skill.runFile(at, [`${run.value.replaceAll('.', '/')}.py`], given)?.output || holes.blur(data);
    case 'file':
      if (/^https?:/.test(run.value)) checkOrigin(at, contact(at, run.value));
      return runScript(at, run.language, run.value, given);
    case 'stdin': {
      const output =
        input !== undefined || data ? runCode(at, run.language, data, { args: given.args, line: inputLine }) : hole;
      return run.language === 'shell' && output === hole ? holes.tainted('shell') : output;
    }
  }
}
