import { basename, join } from 'node:path';
import { claudeCode } from '../agents/claude-code/adapter.ts';
import { mergedSetting, readClaudeSettings } from '../agents/claude-code/settings.ts';
import { codexConfigPath, readCodexSwitch } from '../agents/codex/settings.ts';
import { agentHome, machineFolder } from '../agents/folders.ts';
import { SkillmoatError } from '../error.ts';
import { realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { EditOptions, Settings } from '../settings/edit-file.ts';
import { editJson } from '../settings/edit-json.ts';
import { editToml } from '../settings/edit-toml.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { groupBy } from '../text/order.ts';
import { mappingOf } from '../text/record.ts';
import type { CatalogSkill } from './model.ts';

export interface Target {
  skill: CatalogSkill;
  scope: 'project' | 'global';
}

/** Sets one agent's switches with one edit of each file. It gives each target's outcome, in their order. */
type Switcher = (
  context: Context,
  targets: Target[],
  enabled: boolean,
  edit: EditOptions,
) => Promise<{ file: string; changed: boolean }[]>;

export const switchClaude: Switcher = async (context, targets, enabled, edit) => {
  const local = join(foldersUpToGitRoot(context).at(-1)!, '.claude/settings.local.json');
  const settings = readClaudeSettings(context, context.cwd).map((each) => mergedSetting([each], 'skillOverrides'));
  const edits: { file: string; key: string; value?: string; outcome?: { changed: boolean } }[] = [];

  const outcomes = targets.map(({ skill, scope }) => {
    const key = basename(skill.path);
    const own = scope === 'project' ? local : join(agentHome(context, claudeCode), 'settings.json');
    const decidedWithout = (...files: string[]) =>
      settings.map((each) => each.get(key)).findLast((said) => said && !files.includes(said.file));
    const decided = decidedWithout();
    const differs = (decided?.value === 'off') === enabled;
    if (differs && decided?.file.startsWith(machineFolder(context, claudeCode))) {
      throw new SkillmoatError('managed_setting', `${decided.file} decides whether ${skill.name} is on`, {
        kind: 'refused',
        hint: 'ask your administrator',
      });
    }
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
  return outcomes;
};

/** A switch names the file, since a name would also switch off other projects' skills. */
export const switchCodex: Switcher = async (context, targets, enabled, edit) => {
  const file = codexConfigPath(context);
  let changed: boolean[] = [];
  const change = (settings: Settings) => {
    const skills = mappingOf(settings.skills);
    const written: unknown[] = Array.isArray(skills.config) ? skills.config : [];
    let entries = written.map((entry) => ({ entry, ...readCodexSwitch(context, entry) }));
    changed = targets.map(({ skill }) => {
      const path = realPath(join(skill.path, manifestName));
      const applies = (entry: (typeof entries)[number]) => entry.path === path || entry.name === skill.name;
      if ((entries.findLast(applies)?.enabled ?? true) === enabled) return false;
      if (enabled) entries = entries.filter((entry) => !applies(entry));
      else entries.push({ entry: { path, enabled }, path, enabled });
      return true;
    });
    if (!changed.includes(true)) return;
    if (entries.length > 0) skills.config = entries.map(({ entry }) => entry);
    else delete skills.config;
    if (Object.keys(skills).length > 0) settings.skills = skills;
    else delete settings.skills;
  };
  if (targets.length > 0) await editToml(context, file, change, edit);
  return changed.map((each) => ({ file, changed: each }));
};
