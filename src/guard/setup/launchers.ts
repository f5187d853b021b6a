import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { adapters } from '../../agents/registry.ts';
import { cannotStart } from '../../agents/setup.ts';
import { readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { mappingOf, parseJson } from '../../text/record.ts';
import { shellWord } from '../../text/wording.ts';
import { launcherPath } from '../folders.ts';

/** The variables that say where our state and an administrator's skills are. A repository's settings can set variables, so launchers fix these. */
export function stateVariables({ env, home }: Context): Environment {
  const names = [
    'XDG_CACHE_HOME',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
    'XDG_STATE_HOME',
    ...adapters.map(({ machine }) => machine.variable),
  ];
  return { HOME: home, ...Object.fromEntries(names.map((name) => [name, env[name] || undefined])) };
}

/**
 * Writes the two scripts whose paths never change: one starts the hook and one the command, both from the package at
 * `root`. If this Node is ever removed, they use the one on PATH.
 */
export function writeLaunchers(folder: string, root: string, variables: Environment, managed = false): void {
  const fixed = { ...variables, SKILLMOAT_GUARD_HOME: folder, NODE_OPTIONS: undefined };
  const scripts = {
    // Reading extra certificates would double the time that Node takes to start, and the hook uses no network.
    hook: script(
      join(root, 'dist/hook.cjs'),
      { ...fixed, NODE_EXTRA_CA_CERTS: undefined },
      [skipUnlessAsking],
      managed,
    ),
    skillmoat: script(join(root, 'dist/skillmoat.cjs'), fixed, [], managed),
  };
  for (const name of ['hook', 'skillmoat'] as const) {
    const path = launcherPath(folder, name);
    if (readText(path) !== scripts[name]) writeAtomically(path, scripts[name], { mode: 0o755 });
    else chmodSync(path, 0o755);
  }
}

const trialTimeoutMs = 60_000;

/** Why the launcher in a folder does not give an answer, if it does not. It is started as an agent would start it. */
export function launcherFault({ env }: Context, folder: string): string | undefined {
  const path = launcherPath(folder, 'hook');
  const command = `${process.platform === 'win32' ? `"${path}"` : shellWord(path)} ${adapters[0]!.id}`;
  const input = JSON.stringify({ hook_event_name: 'SkillmoatActivation' });
  const { stdout, stderr, error } = spawnSync(command, {
    shell: true,
    env,
    input,
    encoding: 'utf8',
    timeout: trialTimeoutMs,
  });
  if ('ok' in mappingOf(parseJson(stdout ?? ''))) return undefined;
  return oneLine(errorLine.exec(stderr ?? '')?.[0] || stderr || error?.message || 'it gave no answer', 300);
}

/** Node prints the failing source before this. */
const errorLine = /^\w*Error: .*/m;

const skipUnlessAsking = `if [ "$2" = after ]; then
  for asking in "\${XDG_STATE_HOME:-$HOME/.local/state}"/skillmoat/guard/asking/*; do
    [ -e "$asking" ] || exec cat >/dev/null
    break
  done
fi`;

function script(entry: string, variables: Environment, shortcuts: string[], managed: boolean): string {
  const settings = Object.entries(variables);
  if (process.platform === 'win32') {
    return [
      '@echo off',
      'setlocal',
      ...settings.map(([name, value = '']) => `set "${name}=${value}"`),
      `set "node=${process.execPath}"`,
      'if not exist "%node%" set "node=node"',
      `"%node%" "${entry}" %*`,
      '',
    ].join('\r\n');
  }
  const fail = (missing: string, ...advice: string[]) =>
    `{ echo ${shellWord([cannotStart(missing, managed), ...advice].join(' '))} >&2; exit 1; }`;
  return [
    '#!/bin/sh',
    ...settings.map(([name, value]) => (value === undefined ? `unset ${name}` : `export ${name}=${shellWord(value)}`)),
    ...shortcuts,
    `node=${shellWord(process.execPath)}`,
    `[ -x "$node" ] || node=$(command -v node) || ${fail('Node.js', 'Install Node.js first.')}`,
    `[ -f ${shellWord(entry)} ] || ${fail('its copy of Skillmoat')}`,
    `exec "$node" ${shellWord(entry)} "$@"`,
    '',
  ].join('\n');
}
