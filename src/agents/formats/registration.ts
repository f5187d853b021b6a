import { spawnSync } from 'node:child_process';
import { SkillmoatError } from '../../error.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { asList, isRecord, mappingOf } from '../../text/record.ts';
import { shellWord } from '../../text/wording.ts';
import { cannotStart, type GuardProblem, type HookPlace } from '../setup.ts';

// The way to register command hooks that Claude Code began, and that other agents have taken up.

export type HookTable = Record<string, { hooks: Record<string, string | number>[] }[]>;

/** A `gate` can stop something, so it fails closed. An `after` hook matters only while a question is open. */
export type HookRoles = Record<string, 'gate' | 'note' | 'after'>;

const timeout = 120;
export const ourCommand = /skillmoat-hook(\.cmd)?['"]? [a-z]/;

/** Our hooks for an agent's settings. An agent's trust may be bound to this exact text, and must be renewed when it changes. */
export function hookTable(agent: string, roles: HookRoles, launcher: string | undefined, managed = false): HookTable {
  if (launcher === undefined) return {};
  const windows = process.platform === 'win32';
  const command = `${windows ? `"${launcher.replaceAll('\\', '/')}"` : shellWord(launcher)} ${agent}`;
  // Settings can be synced to a machine that has none of our files, so only the command itself can say what to do.
  const remedy = `test -x ${shellWord(launcher)} || echo ${shellWord(cannotStart('its launcher', managed))} >&2`;
  const handlers = {
    // An agent too old to know `onFailure` still blocks on exit code 2.
    gate: {
      type: 'command',
      command: windows ? command : `${remedy}; ${command} || exit 2`,
      timeout,
      onFailure: 'block',
    },
    note: { type: 'command', command, timeout },
    after: { type: 'command', command: `${command} after`, timeout },
  };
  return Object.fromEntries(Object.entries(roles).map(([event, role]) => [event, [{ hooks: [handlers[role]] }]]));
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
export function setOurHooks(file: string, settings: Settings, table: HookTable): void {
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

/** Whether every hook is there and starts. It runs one as the agent would, with an event that it has nothing to say about. */
export function damageIn(
  context: Context,
  { managed }: HookPlace,
  settings: Settings,
  roles: HookRoles,
): GuardProblem[] {
  const hint = `run \`skillmoat guard on${managed ? ' --managed' : ''}\``;
  const handlers = ourHandlers(settings);
  const missing = Object.keys(roles).filter((event) => !handlers.some((handler) => handler.event === event));
  if (missing.length > 0) return [{ reason: `the hook for ${missing.join(', ')} is missing`, hint }];
  const { command } = handlers.findLast(({ event }) => roles[event] === 'gate')!;
  const input = JSON.stringify({ hook_event_name: 'SkillmoatStatus' });
  const trial = spawnSync(command, { shell: true, cwd: context.cwd, env: context.env, input, timeout: timeout * 1000 });
  return trial.status === 0 ? [] : [{ reason: 'the hook does not start, so every tool call is refused', hint }];
}

export function ignoredFile(
  context: Context,
  { file }: HookPlace,
  fault = 'is not strictly valid',
  hint = 'take out comments and trailing commas',
): GuardProblem[] {
  return [{ reason: `${shortPath(context, file)} ${fault}, so the agent ignores it`, hint }];
}

const handlersOf = (group: unknown) => asList(isRecord(group) && group.hooks);
const isOurs = (handler: unknown) => isRecord(handler) && ourCommand.test(String(handler.command));
