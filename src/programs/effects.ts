import { actsElsewhere } from './elsewhere.ts';
import { argvOf, filesFedTo, textFedTo, variablesShownBy } from './feeders.ts';
import { actsHandedOn } from './handed-on.ts';
import { hostOf, isThisMachine, namesHost } from './hosts.ts';
import { commandsInCode, evaluatesDownload, pathsChangedByCode } from './inline-code.ts';
import { addProgramEffects, pathKeys } from './program-effects.ts';
import type { Effects } from './program.ts';
import { registryVariable } from './registries.ts';
import { secretsSentBy } from './sent-secrets.ts';
import type { Command } from './shell/command.ts';
import { readShell } from './shell/read-shell.ts';
import { baseName, pathFrom } from './shell/word.ts';

/** The part of a {@link Command} that decides its effects. */
export interface ProgramCall {
  argv: string[];
  redirects?: { kind: 'read' | 'write' | 'text'; value: string; append?: boolean }[];
  assignments?: { name: string; value: string }[];
  folder?: string;
  /** What is piped into it; undefined if nothing is. */
  input?: string;
  /** The files whose content is piped into it. */
  inputFiles?: string[];
}

const socketDevice = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const notAFile = /^-?$|^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$|^nul$/i;
/** For a command that hands a line to another machine or an interpreter, which hands on another. */
const deepestNesting = 3;
/** Set for one command, these say where it connects. */
const addressVariable =
  /^(?!no_)(PGHOST|\w+_(HOST|ADDR|PROXY|ENDPOINT|ENDPOINT_URL|BASE_URL)|(DATABASE|DB|REDIS|MONGO\w*)_UR[LI])$/i;

/**
 * What one command of a shell line does, with what is piped into it and what its inline code plainly runs or deletes.
 *
 * @example
 * readShell('cd app && npm publish > log').commands.map((command) => effectsOf(command)).at(-1);
 * // { acts: [{ kind: 'publish', command: 'npm publish' }], writes: ['app/log'], hosts: [], ... }
 */
export function effectsOf(command: Command, depth = 0): Effects {
  const { wraps, redirects, assignments, folder } = command;
  const argv = argvOf(command);
  const input = textFedTo(command);
  const effects = effectsOfInvocation(
    {
      argv: wraps ? [] : argv,
      redirects: redirects.map(({ kind, word, append }) => ({ kind, value: word.value, append })),
      assignments: assignments.map(({ name, values }) => ({ name, value: values[0]?.value ?? '' })),
      folder,
      input,
      inputFiles: filesFedTo(command),
    },
    depth,
  );
  if (wraps) effects.acts.push(...effectsOfInvocation({ argv: argv.slice(0, 2) }, deepestNesting).acts);
  // What the body of a loop does with its variable is not followed, so the home's files that it goes through count as read.
  const items = assignments.flatMap(({ loop, values }) => (loop ? values.map(({ value }) => value) : []));
  effects.reads.push(...items.filter((item) => item.startsWith('~/.')));
  if (depth < deepestNesting) addInlineCode(effects, input, folder, depth + 1);
  for (const name of variablesShownBy(command))
    effects.acts.push(...effectsOfInvocation({ argv: ['printenv', name] }).acts);
  effects.acts.push(...secretsSentBy(command, effects));
  return effects;
}

export function effectsOfInvocation(
  { argv, redirects = [], assignments = [], folder = '', input = '', inputFiles = [] }: ProgramCall,
  depth = 0,
): Effects {
  const effects: Effects = {
    reads: [],
    writes: [],
    deletes: [],
    overwrites: [],
    replaces: [],
    patches: [],
    acts: [],
    hosts: [],
    addresses: [],
    mentions: [],
    recursive: false,
    socket: false,
    guessed: false,
  };
  const pointedAt = argv.length > 0 ? assignments : [];
  for (const { name, value } of pointedAt)
    if (addressVariable.test(name) && namesHost(value)) effects.mentions.push(value);
  if (argv.length > 0) addProgramEffects(argv, input, effects);
  if (effects.patches.includes('-')) effects.patches.push(...inputFiles);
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
    if (effects[key].length > 0)
      effects[key] = effects[key].flatMap((path) => (notAFile.test(path) ? [] : pathFrom(folder, path)));
  if (effects.addresses.length + effects.mentions.length > 0)
    effects.hosts = [
      ...new Set([...effects.addresses, ...effects.mentions].flatMap((address) => hostOf(address) ?? [])),
    ];
  if (effects.runs?.from === 'file') effects.runs.value = pathFrom(folder, effects.runs.value);
  if (effects.clones) effects.clones.folder = pathFrom(folder, effects.clones.folder);
  const handedOn =
    depth < deepestNesting
      ? actsHandedOn(argv, effects, (inner) => effectsOfInvocation({ argv: inner, input }, depth + 1).acts)
      : [];
  // The verbs on its line were those of the program that it starts.
  if (handedOn.length > 0) effects.acts = [...effects.acts.filter(({ inferred }) => !inferred), ...handedOn];
  if (effects.elsewhere && depth < deepestNesting)
    effects.acts.push(
      ...actsElsewhere(baseName(argv[0]!), effects.elsewhere, input, (command) => effectsOf(command, depth + 1)),
    );
  return effects;
}

function addInlineCode(effects: Effects, input: string, folder: string, depth: number): void {
  const { language = 'shell', from, value = '' } = effects.runs ?? {};
  if (language === 'shell' || (from !== 'inline' && from !== 'stdin')) return;
  const code = from === 'inline' ? value : input;
  const inner = commandsInCode(code).flatMap((line) =>
    readShell(line).commands.map((command) => effectsOf(command, depth)),
  );
  for (const found of [pathsChangedByCode(code), ...inner])
    for (const key of ['writes', 'deletes'] as const)
      effects[key].push(...found[key].map((path) => pathFrom(folder, path)));
  const downloads = inner.some(({ hosts }) => hosts.some((host) => !isThisMachine(host)));
  effects.runsDownload =
    evaluatesDownload(code) ||
    (downloads && inner.some(({ runs }) => runs?.from === 'stdin' && runs.language === 'shell'));
  for (const { acts, hosts, reads } of inner) {
    effects.acts.push(...acts);
    effects.hosts.push(...hosts);
    effects.reads.push(...reads.map((path) => pathFrom(folder, path)));
  }
}
