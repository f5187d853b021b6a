import { SkillmoatError } from '../../error.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { asList, isRecord, mappingOf } from '../../text/record.ts';
import type { Adapter } from '../adapter.ts';
import { hookCommand, hookFault, type HookRole } from '../hook-command.ts';
import type { GuardProblem, HookedRun, HookPlace } from '../setup.ts';

// The way to register command hooks that Claude Code began, and that other agents have taken up.

type Handler = Record<string, string | number>;

/** By event, its handlers: in groups or, as in `flat-hooks.ts`, each by itself. */
export type HookTable<Entry = { hooks: Handler[] }> = Record<string, Entry[]>;
export type FlatHookTable = HookTable<Handler>;

export type HookRoles = Record<string, HookRole>;

const timeout = 120;
export const ourCommand = /skillmoat-hook(\.cmd)?['"]? [a-z]/;

/** Our hooks for an agent's settings. An agent's trust may be bound to this exact text, and must be renewed when it changes. */
export function hookTable(agent: string, roles: HookRoles, launcher: string | undefined, managed = false): HookTable {
  if (launcher === undefined) return {};
  const handler = (role: HookRole) => ({
    type: 'command',
    command: hookCommand(launcher, agent, role, managed),
    timeout,
    // An agent too old to know `onFailure` still blocks on exit code 2.
    ...(role === 'gate' && { onFailure: 'block' }),
  });
  return Object.fromEntries(Object.entries(roles).map(([event, role]) => [event, [{ hooks: [handler(role)] }]]));
}

/** These only carry the guard's state from one conversation or turn to the next, and each costs a start of Node. */
const betweenTurns = ['SessionStart', 'Stop', 'StopFailure'];

export function rolesInRun(roles: HookRoles, { throwaway }: HookedRun): HookRoles {
  return Object.fromEntries(Object.entries(roles).filter(([event]) => !throwaway || !betweenTurns.includes(event)));
}

/** Our handlers in parsed settings, each with its event. */
function ourHandlers(settings: Settings): { event: string; command: string }[] {
  return Object.entries(mappingOf(settings.hooks)).flatMap(([event, groups]) =>
    asList(groups)
      .flatMap(handlersOf)
      .filter(isOurs)
      .map((handler) => ({ event, command: String((handler as Settings).command) })),
  );
}

/** Makes `table` our only hooks in parsed settings. Everyone else's keep their places, on which an agent's trust may depend. */
export function setOurHooks(file: string, settings: Settings, table: HookTable | FlatHookTable): void {
  if (settings.hooks !== undefined && !isRecord(settings.hooks))
    throw new SkillmoatError('invalid_settings', `${file}: "hooks" must be an object`, {
      hint: 'the file was left as it is',
    });
  const hooks = mappingOf(settings.hooks);
  const had = ourHandlers(settings).length > 0;
  for (const event of new Set([...Object.keys(hooks), ...Object.keys(table)])) {
    const wanted = [...(table[event] ?? [])];
    const groups = asList(hooks[event]);
    if (wanted.length === 0 && !groups.flatMap(handlersOf).some(isOurs)) continue;
    const kept = groups.flatMap((group) => {
      const others = handlersOf(group).filter((handler) => !isOurs(handler));
      if (others.length === handlersOf(group).length) return [group];
      return others.length > 0 ? [{ ...(group as Settings), hooks: others }] : wanted.splice(0);
    });
    if (kept.length + wanted.length > 0) hooks[event] = [...kept, ...wanted];
    else delete hooks[event];
  }
  if (Object.keys(hooks).length > 0) settings.hooks = hooks;
  else if (had) delete settings.hooks;
}

/** Whether every hook is there and starts. It runs one as the agent would. */
export function damageIn(
  context: Context,
  { managed }: HookPlace,
  settings: Settings,
  roles: HookRoles,
  { windows }: Adapter,
): GuardProblem[] {
  const hint = `run \`skillmoat guard on${managed ? ' --managed' : ''}\``;
  const handlers = ourHandlers(settings);
  const missing = Object.keys(roles).filter((event) => !handlers.some((handler) => handler.event === event));
  if (missing.length > 0) return [{ reason: `the hook for ${missing.join(', ')} is missing`, hint }];
  const { command } = handlers.findLast(({ event }) => roles[event] === 'gate')!;
  const fault = hookFault(context, command, windows.hookShells);
  return fault ? [{ reason: 'the hook does not start, so every tool call is refused', hint }] : [];
}

export function ignoredFile(
  context: Context,
  { file }: HookPlace,
  fault = 'is not strictly valid',
  hint = 'take out comments and trailing commas',
): GuardProblem[] {
  return [{ reason: `${shortPath(context, file)} ${fault}, so the agent cannot use it`, hint }];
}

const handlersOf = (group: unknown) =>
  isRecord(group) && 'command' in group ? [group] : asList(mappingOf(group).hooks);
const isOurs = (handler: unknown) => isRecord(handler) && ourCommand.test(String(handler.command));
