import { chmodSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hookCommand, hookFault } from '../../agents/hook-command.ts';
import { adapters } from '../../agents/registry.ts';
import { cannotStart } from '../../agents/setup.ts';
import { readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { shellWord } from '../../text/wording.ts';
import { launcherPath } from '../folders.ts';
import { windowsLauncher } from './windows-launcher.ts';

/** The variables that say where our state and an administrator's skills are. A repository's settings can set variables, so launchers fix these. */
export function stateVariables({ env, home }: Context): Environment {
  const names = [
    'XDG_CACHE_HOME',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
    'XDG_STATE_HOME',
    ...adapters.flatMap(({ machine }) => machine?.variable ?? []),
  ];
  const homeVariable = process.platform === 'win32' ? 'USERPROFILE' : 'HOME';
  return { [homeVariable]: home, ...Object.fromEntries(names.map((name) => [name, env[name] || undefined])) };
}

/**
 * Writes the two scripts whose paths never change: one starts the hook and one the command, both from the package at
 * `root`. If this Node is ever removed, they use the one on PATH.
 */
export function writeLaunchers(folder: string, root: string, variables: Environment, managed = false): void {
  const fixed = { ...variables, SKILLMOAT_GUARD_HOME: folder, NODE_OPTIONS: undefined };
  const launchers = [
    // Reading extra certificates would double the time that Node takes to start, and the hook uses no network.
    { kind: 'hook', settings: { ...fixed, NODE_EXTRA_CA_CERTS: undefined }, shortcuts: [skipUnlessAsking] },
    { kind: 'skillmoat', settings: fixed, shortcuts: [] },
  ] as const;
  for (const { kind, settings, shortcuts } of launchers) {
    const [name, entry] = [basename(launcherPath(folder, kind), '.cmd'), join(root, `dist/${kind}.cjs`)];
    const files =
      process.platform === 'win32'
        ? windowsLauncher({ folder, name, root, entry }, settings, managed)
        : { [name]: script(entry, settings, shortcuts, managed) };
    for (const [file, text] of Object.entries(files)) {
      const path = join(folder, file);
      if (readText(path) !== text) writeAtomically(path, text, { mode: 0o755 });
      else chmodSync(path, 0o755);
    }
  }
}

/** Why the launcher in a folder does not give an answer, if it does not. It is started as an agent would start it. */
export function launcherFault(context: Context, folder: string): string | undefined {
  const command = hookCommand(launcherPath(folder, 'hook'), adapters[0]!.id, 'note');
  return hookFault(context, command, ['powershell', 'cmd']);
}

const skipUnlessAsking = `if [ "$2" = after ]; then
  for asking in "\${XDG_STATE_HOME:-$HOME/.local/state}"/skillmoat/guard/asking/*; do
    [ -e "$asking" ] || exec cat >/dev/null
    break
  done
fi`;

function script(entry: string, variables: Environment, shortcuts: readonly string[], managed: boolean): string {
  const settings = Object.entries(variables);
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
