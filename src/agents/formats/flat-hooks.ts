import { readBytes, readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { Change } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { parseStrictly } from '../../text/record.ts';
import type { Adapter } from '../adapter.ts';
import { hookCommand } from '../hook-command.ts';
import type { GuardProblem, HookPlace } from '../setup.ts';
import { damageIn, ignoredFile, setOurHooks, type HookRoles, type FlatHookTable } from './registration.ts';

/** These agents run a call whose hook has timed out. So they wait as long as it takes, and the hook keeps its own time. */
const timeoutSeconds = 24 * 3600;

/** The events of Copilot's hook files, which VS Code reads too. */
export const copilotHookRoles: HookRoles = {
  SessionStart: 'note',
  UserPromptSubmit: 'note',
  SubagentStart: 'note',
  PreToolUse: 'gate',
  PostToolUse: 'after',
  Stop: 'note',
};

/**
 * A file of hooks with a `version`, in which each event lists its commands with no groups around them. `managedKeys` are
 * further keys under which the machine-wide file repeats each command.
 */
export function flatHooks(
  adapter: Adapter,
  roles: HookRoles,
  timeoutKey: 'timeout' | 'timeoutSec',
  managedKeys: readonly string[] = [],
) {
  const table = (launcher: string | undefined, managed = false): FlatHookTable =>
    Object.fromEntries(
      Object.entries(launcher === undefined ? {} : roles).map(([event, role]) => {
        const command = hookCommand(launcher!, adapter.id, role, managed);
        const repeated = Object.fromEntries((managed ? managedKeys : []).map((key) => [key, command]));
        return [event, [{ type: 'command', command, ...repeated, [timeoutKey]: timeoutSeconds }]];
      }),
    );
  return {
    table,
    register: (context: Context, { file, managed }: HookPlace, launcher: string | undefined, dryRun?: boolean) => {
      const change: Change = (settings, { madeHere }) => {
        if (launcher) settings.version ??= 1;
        setOurHooks(file, settings, table(launcher, managed));
        if (madeHere && Object.keys(settings).join() === 'version') delete settings.version;
      };
      return editJson(context, file, change, { dryRun });
    },
    problems: async (context: Context, place: HookPlace): Promise<GuardProblem[]> => {
      const settings = parseStrictly(readText(place.file));
      if (!settings) return ignoredFile(context, place);
      if (readBytes(place.file)?.toString().startsWith('\ufeff'))
        return ignoredFile(context, place, 'starts with a byte order mark', 'save it as UTF-8 without one');
      if (settings.version !== 1) return ignoredFile(context, place, 'has an unknown version', 'set "version" to 1');
      return damageIn(context, place, settings, roles, adapter);
    },
  };
}
