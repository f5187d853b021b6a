import type { ProgramAct } from './acts.ts';
import type { CodeRun } from './code-run.ts';
import { hostOf, isThisMachine } from './hosts.ts';
import { commandsInCode, pathsChangedByCode } from './inline-code.ts';
import { matchCommand } from './patterns.ts';
import { isSecretFile } from './places.ts';
import { addProgramEffects, pathKeys } from './program-effects.ts';
import type { Paths, Reach } from './program.ts';
import { registryVariable } from './registries.ts';
import type { Command } from './shell/command.ts';
import { readOptions } from './shell/options.ts';
import { readShell } from './shell/read-shell.ts';
import { baseName, pathFrom } from './shell/word.ts';
import { onlyReads, programNamed } from './table.ts';

/** All that one command does, as far as its line shows. Any value may hold holes: see `isDynamic`. `program.ts` has a map. */
export interface Effects extends Paths, Pick<Reach, 'clones' | 'elsewhere'> {
  /** None for an ordinary command. Paths and hosts are not among them: those are judged by where they are. */
  acts: ProgramAct[];
  /** What it does to a folder, it does to all below it. */
  recursive: boolean;
  /** The addresses that it contacts, and those that are given to a program whose arguments are not known. */
  addresses: string[];
  mentions: string[];
  /** The hosts of both: lower-case names without a port. One that is built at run time is a single hole. */
  hosts: string[];
  socket: boolean;
  /** The script file or code that it runs. */
  runs?: CodeRun;
  /** It runs code of the project in its folder. */
  builds?: boolean;
  /** The package registry that it switches to or installs from. */
  registry?: string;
  /** It prints a credential from a place among `reads`. This is the command, such as `gh auth token`. */
  printsSecret?: string;
  /** The table does not say what its arguments are, so `reads` are only those that look like paths. */
  guessed: boolean;
}

/** The part of a {@link Command} that decides its effects. */
export interface Invocation {
  argv: string[];
  redirects?: { kind: 'read' | 'write' | 'text'; value: string; append?: boolean }[];
  assignments?: { name: string; value: string }[];
  folder?: string;
  /** What is piped into it; undefined if nothing is. */
  input?: string;
}

const socketDevice = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const notAFile = /^-?$|^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$|^nul$/i;
/** For a command that hands a line to another machine or an interpreter, which hands on another. */
const deepestNesting = 3;
const mostFeeders = 32;

/**
 * What one command of a shell line does, with what is piped into it and what its inline code plainly runs or deletes.
 *
 * @example
 * readShell('cd app && npm publish > log').commands.map((command) => effectsOf(command)).at(-1);
 * // { acts: [{ kind: 'publish', command: 'npm publish' }], writes: ['app/log'], hosts: [], ... }
 */
export function effectsOf(command: Command, depth = 0): Effects {
  const { words, wraps, redirects, assignments, folder } = command;
  const argv = valuesOfWords(command);
  const input = textFedTo(command);
  const effects = effectsOfInvocation(
    {
      argv: wraps ? [] : argv,
      redirects: redirects.map(({ kind, word, append }) => ({ kind, value: word.value, append })),
      assignments: assignments.map(({ name, values }) => ({ name, value: values[0]?.value ?? '' })),
      folder,
      input,
    },
    depth,
  );
  if (wraps) effects.acts.push(...effectsOfInvocation({ argv: argv.slice(0, 2) }, deepestNesting).acts);
  // What the body of a loop does with its variable is not followed, so the home's files that it goes through count as read.
  const items = assignments.flatMap(({ loop, values }) => (loop ? values.map(({ value }) => value) : []));
  effects.reads.push(...items.filter((item) => item.startsWith('~/.')));
  const { runs } = effects;
  if (runs && runs.language !== 'shell' && depth < deepestNesting && /^(inline|stdin)$/.test(runs.from)) {
    const code = runs.from === 'inline' ? runs.value : input;
    const inner = commandsInCode(code).flatMap((line) => effectsOfLine(line, depth + 1));
    for (const found of [pathsChangedByCode(code), ...inner])
      for (const key of ['writes', 'deletes'] as const)
        effects[key].push(...found[key].map((path) => pathFrom(folder, path)));
    for (const { acts, hosts, reads, printsSecret } of inner) {
      effects.acts.push(...acts);
      effects.hosts.push(...hosts);
      if (printsSecret) effects.reads.push(...reads);
    }
  }
  const sendsOut = effects.hosts.some((host) => !isThisMachine(host));
  if (sendsOut && feedersOf(command).some(printsSecrets))
    effects.acts.push({ kind: 'share', command: baseName(words[0]?.value ?? '') });
  return effects;
}

export function effectsOfInvocation(
  { argv, redirects = [], assignments = [], folder = '', input = '' }: Invocation,
  depth = 0,
): Effects {
  const paths: Paths = { reads: [], writes: [], deletes: [], overwrites: [], replaces: [], patches: [] };
  const effects: Effects = {
    ...paths,
    acts: [],
    hosts: [],
    addresses: [],
    mentions: [],
    recursive: false,
    socket: false,
    guessed: false,
  };
  if (argv.length > 0) addProgramEffects(argv, input, effects);
  for (const { kind, value, append } of redirects) {
    const socket = socketDevice.exec(value)?.[1];
    if (kind === 'text') continue;
    (socket ? effects.addresses : kind === 'read' ? effects.reads : effects.writes).push(socket ?? value);
    if (socket) effects.socket = true;
    else if (kind === 'write' && !append) effects.overwrites.push(value);
    else if (kind === 'read' && effects.patches.includes('-')) effects.patches.push(value);
  }
  for (const { name, value } of assignments) if (value && registryVariable.test(name)) effects.registry ??= value;
  for (const key of pathKeys)
    effects[key] = effects[key].flatMap((path) => (notAFile.test(path) ? [] : pathFrom(folder, path)));
  effects.hosts = [...new Set([...effects.addresses, ...effects.mentions].flatMap((address) => hostOf(address) ?? []))];
  if (effects.runs?.from === 'file') effects.runs.value = pathFrom(folder, effects.runs.value);
  if (effects.clones) effects.clones.folder = pathFrom(folder, effects.clones.folder);
  if (effects.elsewhere && depth < deepestNesting)
    effects.acts.push(...actsElsewhere(baseName(argv[0]!), effects.elsewhere, input, depth + 1));
  return effects;
}

function effectsOfLine(line: string, depth: number): Effects[] {
  return readShell(line).commands.map((command) => effectsOf(command, depth));
}

/** Paths there are not this machine's, so only the acts count, and on another machine any change is one. */
function actsElsewhere(
  program: string,
  { argv, remote }: NonNullable<Reach['elsewhere']>,
  input: string,
  depth: number,
): ProgramAct[] {
  const quoted = argv.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  const fed = input && `printf %s '${input.replaceAll("'", `'\\''`)}' | `;
  const { commands } = readShell(argv.length === 0 ? input : argv.length === 1 ? argv[0]! : fed + quoted);
  const inner = commands.map((command) => effectsOf(command, depth));
  const acts = inner
    .flatMap((effects) => effects.acts)
    .filter(({ kind }) => remote || kind === 'delete-data' || kind === 'publish');
  if (!remote) return acts;
  if (inner.some(({ deletes }) => deletes.length > 0)) acts.push({ kind: 'delete-remote', command: program });
  const isQuery = (command: Command, index: number) =>
    inner[index]!.writes.length === 0 &&
    !inner[index]!.runs &&
    (onlyReads(valuesOfWords(command)) || programNamed(baseName(command.words[0]!.value)));
  return acts.length > 0 || commands.every(isQuery) ? acts : [{ kind: 'run-remote', command: program }];
}

function valuesOfWords({ words }: Command): string[] {
  return words.map(({ value }) => value);
}

/** A here-document, or what `echo`, `printf` or `cat` with one pipes in. */
function textFedTo({ redirects, input }: Command): string {
  const documents = (own: Command['redirects']) => own.flatMap(({ kind, word }) => (kind === 'text' ? word.value : []));
  const piped = input.slice(0, mostFeeders).flatMap((feeder) => {
    const [program, ...args] = valuesOfWords(feeder);
    return program === 'echo' || program === 'printf'
      ? args.filter((arg) => arg !== '%s').join(' ')
      : documents(feeder.redirects);
  });
  return [...documents(redirects), ...piped].join('\n');
}

/** The commands whose output reaches this one, through pipes and substitutions. */
function feedersOf(command: Command): Command[] {
  const found = [command];
  for (const { input, words } of found) {
    const substituted = words.flatMap(({ expansions }) =>
      expansions.flatMap((each) => ('commands' in each ? each.commands : [])),
    );
    if (found.length < mostFeeders) found.push(...[...input, ...substituted].slice(0, mostFeeders));
  }
  return found.slice(1);
}

/** A search picks one value out, as for a header. The whole environment or a whole file of secrets is a leak. */
function printsSecrets(command: Command): boolean {
  const [name = '', ...args] = valuesOfWords(command);
  const program = programNamed(baseName(name));
  if (matchCommand(program?.printsEnvironment, readOptions(args, program?.valued))) return true;
  return !program?.listsHere && [...args, ...command.redirects.map(({ word }) => word.value)].some(isSecretFile);
}
