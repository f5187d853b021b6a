import type { HookRoles, HookTable } from '../formats/registration.ts';
import { hookCommand } from '../hook-command.ts';
import { geminiCli } from './adapter.ts';

export const geminiHookRoles: HookRoles = {
  SessionStart: 'note',
  BeforeAgent: 'note',
  BeforeTool: 'gate',
  AfterTool: 'after',
  AfterAgent: 'note',
};

/** The name that Gemini CLI shows, and by which its settings can switch our hooks off. */
export const hookName = 'skillmoat';
const managedName = /"(skillmoat-[\da-f]{12})"/;

/**
 * The name of the machine-wide hooks in these settings, or a new one. A trusted repository can list any hook by name
 * under `hooksConfig.disabled`, an administrator's too, so they have one that it cannot know.
 */
export function managedHookName(settings: Record<string, unknown>): string {
  const [, name] = managedName.exec(JSON.stringify(settings.hooks ?? {})) ?? [];
  return name ?? `${hookName}-${crypto.randomUUID().slice(-12)}`;
}

/** A call whose hook times out is run, so it gets the longest wait that a timer takes. The hook has a limit of its own. */
const neverMs = 2 ** 31 - 1;

export function geminiHooks(launcher: string | undefined, managed = false, name = hookName): HookTable {
  if (launcher === undefined) return {};
  return Object.fromEntries(
    Object.entries(geminiHookRoles).map(([event, role]) => {
      const command = hookCommand(launcher, geminiCli.id, role, managed);
      return [event, [{ hooks: [{ type: 'command', name, command, timeout: neverMs }] }]];
    }),
  );
}
