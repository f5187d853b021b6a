import type { CodeRun } from './code-run.ts';
import { hostOf, isUrl } from './hosts.ts';
import { codeRunBy } from './interpreters.ts';
import { keysMatching, matchCommand } from './patterns.ts';
import type { Reach } from './program.ts';
import { registryChangeBy, registryVariable } from './registries.ts';
import type { Command } from './shell/command.ts';
import { readOptions } from './shell/options.ts';
import { baseName, pathFrom } from './shell/word.ts';
import { programNamed } from './table.ts';

export interface Effects extends Required<Reach> {
  /** The hosts of `addresses`: lower-case names without a port. One that is built at run time is a single hole. */
  hosts: string[];
  /** URLs given to a program that is not known here, which may or may not contact them. */
  mentions: string[];
  /** The script file or code that it runs. */
  runs?: CodeRun;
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
  redirects?: { kind: 'read' | 'write' | 'text'; value: string }[];
  assignments?: { name: string; value: string }[];
  folder?: string;
}

const pathKeys = ['reads', 'writes', 'deletes', 'replaces'] as const;
const socketDevice = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const notAFile = /^-?$|^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$|^nul$/i;
const looksLikePath = /^(~|\.{1,2})?\/\S|^\.\w|^[\w\ue000-\uf8ff.-]+\/\S*$/;
const beforeValue = /^(--?[\w-]+=)?((\w+=)?@)?/;

/**
 * What one command reads, writes, contacts and runs, as far as its command line shows. Any value may hold holes: see `isDynamic`.
 *
 * @example
 * effectsOf(readShell('curl -d @notes.txt https://example.com > out').commands[0]);
 * // { reads: ['notes.txt'], writes: ['out'], hosts: ['example.com'], ... }
 */
export function effectsOf({ words, wraps, redirects, assignments, folder }: Command): Effects {
  return effectsOfInvocation({
    argv: wraps ? [] : words.map((word) => word.value),
    redirects: redirects.map(({ kind, word }) => ({ kind, value: word.value })),
    assignments: assignments.map(({ name, values }) => ({ name, value: values[0]?.value ?? '' })),
    folder,
  });
}

export function effectsOfInvocation({ argv, redirects = [], assignments = [], folder = '' }: Invocation): Effects {
  const paths = { reads: [], writes: [], deletes: [], replaces: [] };
  const effects: Effects = { ...paths, hosts: [], addresses: [], mentions: [], socket: false, guessed: false };
  if (argv.length > 0) addProgramEffects(argv, effects);
  for (const { kind, value } of redirects) {
    const socket = socketDevice.exec(value)?.[1];
    if (kind === 'text') continue;
    (socket ? effects.addresses : kind === 'read' ? effects.reads : effects.writes).push(socket ?? value);
    if (socket) effects.socket = true;
  }
  for (const { name, value } of assignments) if (value && registryVariable.test(name)) effects.registry ??= value;
  for (const key of pathKeys)
    effects[key] = effects[key].flatMap((path) => (notAFile.test(path) ? [] : pathFrom(folder, path)));
  effects.hosts = [...new Set(effects.addresses.flatMap((address) => hostOf(address) ?? []))];
  if (effects.runs?.from === 'file') effects.runs.value = pathFrom(folder, effects.runs.value);
  return effects;
}

function addProgramEffects(argv: string[], effects: Effects): void {
  const [name, args] = [baseName(argv[0]!), argv.slice(1)];
  const program = programNamed(name) ?? {};
  const options = readOptions(args, program.valued);
  const run = codeRunBy(argv);
  if (run?.from === 'module' && (programNamed(run.value)?.registry || run.value === 'json.tool'))
    return addProgramEffects(argv.slice(argv.indexOf(run.value)), effects);
  effects.runs = run;
  effects.registry ??= registryChangeBy(name, args);
  const launch = matchCommand(program.launches, options);
  const [launched, ...rest] = launch ? args.slice(options.positions[launch.end] ?? args.length) : [];
  if (launched && !programNamed(launched)?.launches)
    return addProgramEffects([launched.replace(/(?<=.)@.*/, ''), ...rest], effects);

  effects.writes.push(...keysMatching(program.writes, options));
  for (const place of keysMatching(program.secrets, options)) {
    effects.reads.push(place);
    effects.printsSecret = [name, ...matchCommand(program.secrets![place], options)!.words].join(' ');
  }
  if (run?.from === 'file' && isUrl(run.value)) effects.addresses.push(run.value);
  const reach = program.builtin ? {} : program.reach?.(options, args);
  for (const key of [...pathKeys, 'addresses'] as const) effects[key] = effects[key].concat(reach?.[key] ?? []);
  effects.socket = reach?.socket ?? false;
  effects.guessed = !reach;
  for (const arg of reach ? [] : (run?.args ?? args)) {
    const value = arg.replace(beforeValue, '');
    if (isUrl(value)) (program.installs ? effects.addresses : effects.mentions).push(value);
    else if (looksLikePath.test(value) && !value.includes('\n')) effects.reads.push(value);
  }
}
