import { settingsChangedBy } from './effects/agent-settings.ts';
import { addFileEffects } from './effects/files.ts';
import { addNetworkEffects } from './effects/network.ts';
import { type Effects, noEffects } from './effects/record.ts';
import { registryChangeBy, registryVariable } from './effects/registries.ts';
import { hostOf, isUrl } from './hosts.ts';
import type { Command } from './shell/command.ts';
import { codeRunBy } from './shell/interpreters.ts';
import { pathFrom, baseName } from './shell/word.ts';

export type { Effects };

/** The part of a {@link Command} that decides its effects. */
export interface Invocation {
  argv: string[];
  redirects?: { kind: 'read' | 'write' | 'text'; value: string }[];
  assignments?: { name: string; value: string }[];
  folder?: string;
}

/**
 * What one command reads, writes, contacts and runs, as far as its command line shows. For a program that is not known
 * here, arguments that look like paths count as read, and URLs as `mentions`. Any value may hold holes: see `isDynamic`.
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
  const effects = noEffects();
  if (argv.length > 0) addProgramEffects(argv, effects);
  for (const { kind, value } of redirects) {
    const socket = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(value)?.[1];
    if (kind === 'text') continue;
    if (socket) {
      effects.addresses.push(socket);
      effects.socket = true;
    } else (kind === 'read' ? effects.reads : effects.writes).push(value);
  }
  for (const { name, value } of assignments) if (value && registryVariable.test(name)) effects.registry ??= value;

  const locate = (paths: string[]) => paths.filter(isFile).map((path) => pathFrom(folder, path));
  effects.reads = locate(effects.reads);
  effects.writes = locate(effects.writes);
  effects.deletes = locate(effects.deletes);
  effects.hosts = [...new Set(effects.addresses.flatMap((address) => hostOf(address) ?? []))];
  if (effects.runs?.from === 'file') effects.runs.value = pathFrom(folder, effects.runs.value);
  return effects;
}

const fetchesUrls = /^(pip[\d.]*|pipx|uv|npm|pnpm|yarn|cargo|gem|helm|kubectl)$/;

function addProgramEffects(argv: string[], effects: Effects): void {
  const program = baseName(argv[0]!);
  const args = argv.slice(1);
  const run = codeRunBy(argv);
  if (run?.from === 'module' && /^(pip|uv|twine)$/.test(run.value))
    return addProgramEffects(argv.slice(argv.indexOf(run.value)), effects);
  effects.runs = run;
  effects.registry = registryChangeBy(program, args);
  effects.writes.push(...settingsChangedBy(program, args));
  if (run?.from === 'file' && isUrl(run.value)) effects.addresses.push(run.value);
  if (addNetworkEffects(program, args, effects) || addFileEffects(program, args, effects)) return;
  for (const arg of run ? run.args : args) {
    const value = arg.replace(/^--?[\w-]+=/, '').replace(/^(\w+=)?@/, '');
    if (isUrl(value)) (fetchesUrls.test(program) ? effects.addresses : effects.mentions).push(value);
    else if (/^(~|\.{1,2})?\/\S|^\.\w|^[\w\ue000-\uf8ff.-]+\/\S*$/.test(value) && !value.includes('\n'))
      effects.reads.push(value);
  }
  effects.guessed = true;
}

function isFile(path: string): boolean {
  return path !== '' && path !== '-' && !/^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$|^nul$/i.test(path);
}
