import { basename, join } from 'node:path';
import type { Settings } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { groupBy } from '../../text/order.ts';
import { mappingOf } from '../../text/record.ts';
import { agentHome, machineFolder } from '../folders.ts';
import { managedSwitch, type SwitchWriter } from '../switches.ts';
import { claudeCode } from './adapter.ts';
import { mergedSetting, readClaudeSettings, warnIfIgnored } from './settings.ts';

export const setClaudeSwitches: SwitchWriter = async (context, targets, enabled, edit) => {
  const local = join(foldersUpToGitRoot(context).at(-1)!, '.claude/settings.local.json');
  const settings = readClaudeSettings(context, context.cwd).map((each) => mergedSetting([each], 'skillOverrides'));
  const edits: { file: string; key: string; value?: string; outcome?: { changed: boolean } }[] = [];

  const outcomes = targets.map(({ skill, scope, isGone }) => {
    const key = basename(skill.path);
    const own = scope === 'project' ? local : join(agentHome(context, claudeCode), 'settings.json');
    if (isGone) {
      const outcome = { file: own, changed: false };
      edits.push({ file: own, key, outcome });
      return outcome;
    }
    const decidedWithout = (...files: string[]) =>
      settings.map((each) => each.get(key)).findLast((said) => said && !files.includes(said.file));
    const decided = decidedWithout();
    const differs = (decided?.value === 'off') === enabled;
    if (differs && decided?.file.startsWith(machineFolder(context, claudeCode)))
      throw managedSwitch(decided.file, skill.name);
    // Another file may say otherwise. The project's shared one is not ours to edit, so the local one overrules it.
    const overruled = enabled
      ? decidedWithout(own, local)?.value === 'off'
      : own !== local && (decidedWithout(own)?.value ?? 'off') !== 'off';
    const needsLocal = overruled || (enabled && decidedWithout(own)?.value === 'off');
    const outcome = { file: needsLocal ? local : own, changed: needsLocal && differs };
    edits.push({ file: own, key, value: enabled ? undefined : 'off', outcome });
    if (needsLocal) edits.push({ file: local, key, value: overruled ? (enabled ? 'on' : 'off') : undefined });
    return outcome;
  });

  for (const [file, own] of groupBy(edits, (each) => each.file)) {
    const change = (values: Settings) => {
      const overrides = new Map(Object.entries(mappingOf(values.skillOverrides)));
      let hasChanged = false;
      for (const { key, value, outcome } of own) {
        // Without a value, only an `off` is taken out: `name-only` and the like are the user's own.
        if (value === undefined ? overrides.get(key) !== 'off' : overrides.get(key) === value) continue;
        if (value === undefined) overrides.delete(key);
        else overrides.set(key, value);
        hasChanged = true;
        if (outcome) outcome.changed = true;
      }
      if (hasChanged) values.skillOverrides = overrides.size > 0 ? Object.fromEntries(overrides) : undefined;
    };
    await editJson(context, file, change, edit);
  }
  warnIfIgnored(
    context,
    outcomes.map(({ file }) => file),
  );
  return outcomes;
};
