import { join } from 'node:path';
import { agentHome } from '../../agents/agents.ts';
import { claudeManagedFolder } from '../../agents/disabled.ts';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { GuardedAgent } from '../folders.ts';

/** The settings file that holds an agent's hooks, for the user or for the whole machine. */
export function hooksFile(context: Context, agent: GuardedAgent, managed: boolean): string {
  if (!managed) return join(agentHome(context, agent), agent === 'codex' ? 'hooks.json' : 'settings.json');
  if (agent === 'claude-code') return join(claudeManagedFolder(context), 'managed-settings.json');
  const system = process.platform === 'win32' ? 'C:\\ProgramData\\OpenAI\\Codex' : '/etc/codex';
  return join(context.env.SKILLMOAT_CODEX_MANAGED_DIR || system, 'requirements.toml');
}

/** Where the machine-wide hooks keep their copy of Skillmoat. */
export function machineGuardHome({ env }: Context): string {
  return (
    env.SKILLMOAT_MANAGED_GUARD_DIR ||
    (process.platform === 'win32' ? 'C:\\Program Files\\Skillmoat' : '/opt/skillmoat')
  );
}

/** Whether a settings file names our hook. It needs no parser, so it is cheap enough for every `add`. */
export function holdsHooks(file: string): boolean {
  return readText(file)?.includes('skillmoat-hook') ?? false;
}
