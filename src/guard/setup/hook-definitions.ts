import type { Settings } from '../../settings/edit-file.ts';
import { isRecord, mappingOf } from '../../text/record.ts';
import { shellWord } from '../../text/wording.ts';
import type { GuardedAgent } from '../folders.ts';

export type HookTable = Record<string, { hooks: Record<string, string | number>[] }[]>;

/** A `gate` can stop something, so it fails closed. An `after` hook matters only while a question is open. */
const events: Record<GuardedAgent, Record<string, 'gate' | 'note' | 'after'>> = {
  'claude-code': {
    SessionStart: 'note',
    UserPromptSubmit: 'note',
    UserPromptExpansion: 'gate',
    PreSkillShellCommand: 'gate',
    PreToolUse: 'gate',
    PostToolUse: 'after',
    PostToolUseFailure: 'after',
    SubagentStart: 'note',
    Stop: 'note',
    StopFailure: 'note',
  },
  codex: { SessionStart: 'note', UserPromptSubmit: 'gate', PreToolUse: 'gate', SubagentStart: 'note' },
};

/** Our hooks for an agent's settings. Codex's trust is bound to this exact text, so it must not vary between releases. */
export function hookTable(agent: GuardedAgent, launcher: string): HookTable {
  const windows = process.platform === 'win32';
  const command = `${windows ? `"${launcher.replaceAll('\\', '/')}"` : shellWord(launcher)} ${agent}`;
  const handlers = {
    // An agent too old to know `onFailure` still blocks on exit code 2.
    gate: { type: 'command', command: windows ? command : `${command} || exit 2`, timeout: 120, onFailure: 'block' },
    note: { type: 'command', command, timeout: 120 },
    after: { type: 'command', command: `${command} after`, timeout: 120 },
  };
  return Object.fromEntries(
    Object.entries(events[agent]).map(([event, role]) => [event, [{ hooks: [handlers[role]] }]]),
  );
}

export function isOurCommand(command: unknown): boolean {
  return typeof command === 'string' && /skillmoat-hook(\.cmd)?['"]? (claude-code|codex)\b/.test(command);
}

/** Our handlers in parsed settings, each with its event. */
export function ourHandlers(settings: Settings | undefined): { event: string; command: string }[] {
  return Object.entries(mappingOf(settings?.hooks)).flatMap(([event, groups]) =>
    listOf(groups)
      .flatMap(handlersOf)
      .filter(isOurs)
      .map((handler) => ({ event, command: String((handler as Settings).command) })),
  );
}

/** Makes `table` our only hooks in parsed settings. Everyone else's keep their places, on which Codex's trust depends. */
export function setOurHooks(settings: Settings, table: HookTable): void {
  const hooks = mappingOf(settings.hooks);
  const had = ourHandlers(settings).length > 0;
  for (const event of new Set([...Object.keys(hooks), ...Object.keys(table)])) {
    const wanted = [...(table[event] ?? [])];
    const groups = listOf(hooks[event]);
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

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const handlersOf = (group: unknown) => listOf(isRecord(group) && group.hooks);
const isOurs = (handler: unknown) => isRecord(handler) && isOurCommand(handler.command);
