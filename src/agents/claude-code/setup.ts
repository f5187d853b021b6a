import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { parseStrictly, isRecord } from '../../text/record.ts';
import { hooksFile } from '../folders.ts';
import { damageIn, hookTable, ignoredFile, rolesInRun, setOurHooks, type HookRoles } from '../formats/registration.ts';
import type { GuardProblem, HookSetup } from '../setup.ts';
import { claudeCode } from './adapter.ts';
import { readRule, readClaudeSettings } from './settings.ts';

const roles: HookRoles = {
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
};

export const claudeSetup: HookSetup = {
  register: (context, { file, managed }, launcher, dryRun) =>
    editJson(
      context,
      file,
      (settings) => setOurHooks(file, settings, hookTable(claudeCode.id, roles, launcher, managed)),
      {
        dryRun,
      },
    ),

  async problems(context, place) {
    const settings = parseStrictly(readText(place.file));
    if (!settings) return ignoredFile(context, place);
    const mistyped = mistypedSetting(settings);
    if (!mistyped)
      return [...damageIn(context, place, settings, roles, claudeCode), ...switchedOff(context, place.managed)];
    const hint = `make it ${mistyped.shape}; \`claude doctor\` lists any others`;
    return ignoredFile(context, place, `has the wrong type for ${mistyped.key}`, hint);
  },

  async forRun(_context, run) {
    const { launcher, fixedEnv, readable } = run;
    const hooks = hookTable(claudeCode.id, rolesInRun(roles, run), launcher);
    const permissions = { allow: readable.map(readRule) };
    return { args: ['--settings', JSON.stringify({ permissions, disableAllHooks: false, hooks, env: fixedEnv })] };
  },
};

function switchedOff(context: Context, managed: boolean): GuardProblem[] {
  const machineFile = hooksFile(context, claudeCode, true);
  const layers = readClaudeSettings(context, context.cwd).filter(({ file }) => !managed || file === machineFile);
  const off = layers.findLast(({ values }) => values?.disableAllHooks !== undefined);
  const useManaged = 'run `sudo skillmoat guard on --managed`';
  if (off?.values?.disableAllHooks === true) {
    const hint = `remove that key${off.file === machineFile ? '' : `, or ${useManaged}, which it cannot switch off`}`;
    return [{ reason: `disableAllHooks is set in ${off.file}`, hint }];
  }
  const onlyManaged =
    !managed && layers.some(({ file, values }) => file === machineFile && values?.allowManagedHooksOnly);
  return onlyManaged ? [{ reason: `allowManagedHooksOnly is set in ${machineFile}`, hint: useManaged }] : [];
}

const shapes: [shape: string, fits: (value: unknown) => boolean, keys: string][] = [
  ['text', (value) => typeof value === 'string', 'model apiKeyHelper outputStyle'],
  ['a number', (value) => typeof value === 'number', 'cleanupPeriodDays'],
  ['true or false', (value) => typeof value === 'boolean', 'disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled'],
  ['an object', isRecord, 'env permissions enabledPlugins statusLine sandbox skillOverrides'],
  ['a list', Array.isArray, 'permissions.allow permissions.ask permissions.deny permissions.additionalDirectories'],
];

/** One value of the wrong type makes Claude Code ignore a whole settings file. These are the keys that people write by hand. */
function mistypedSetting(settings: Settings): { key: string; shape: string } | undefined {
  for (const [shape, fits, keys] of shapes) {
    for (const key of keys.split(' ')) {
      const value = key.split('.').reduce<unknown>((at, name) => (isRecord(at) ? at[name] : undefined), settings);
      if (value !== undefined && !fits(value)) return { key, shape };
    }
  }
  return undefined;
}
