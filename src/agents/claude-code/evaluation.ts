import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../settings/context.ts';
import type { EvaluationCommand, HeadlessTask, HiddenSkill } from '../headless.ts';
import { bridgePluginId } from './bridge-status.ts';
import { claudeCommand } from './headless.ts';
import { mergedSetting, readClaudeSettings, withSettingsFlag } from './settings.ts';

/** Claude Code attaches the file that `@path` names, and no hook hears of it. */
const outsideAttachment = /(?<![\w\\])@(?="?[~/]|"[^"\n]{0,4096}\.\.|\S{0,4096}\.\.)/g;

export const claudeEvaluation: EvaluationCommand = {
  async trial(context, task, hidden) {
    const text = task.arguments.replace(outsideAttachment, '\\@');
    // The user's skill of the same name would win over the project's, and is hidden by that name.
    const clashes = task.skills.some(({ name }) => hidden.some((skill) => skill.name === name));
    const placed = clashes ? task : asProjectSkills(task);
    const { args, prompt } = await claudeCommand.prepare({ ...placed, arguments: text }, context);
    // Memories would carry one trial's work into the next.
    const settings = { ...hiding(context, hidden), autoMemoryEnabled: false };
    return {
      args: withSettingsFlag(args, settings),
      prompt: task.skills.some(({ via }) => via === 'invoked') ? prompt : text,
      skills: placed.skills,
    };
  },
  question: async (_context, { prompt, model, profileArgs }) => ({
    args: [
      ...'-p --output-format stream-json --verbose'.split(' '),
      ...(model ? [`--model=${model}`] : []),
      ...profileArgs,
      ...'--safe-mode --tools= --strict-mcp-config --no-session-persistence'.split(' '),
    ],
    prompt: prompt.replace(outsideAttachment, '\\@'),
  }),
};

/** Links the skills into the folder, so that they are listed under their own names and not a plugin's. */
function asProjectSkills(task: HeadlessTask): HeadlessTask {
  const parent = join(task.worktree, '.claude/skills');
  mkdirSync(parent, { recursive: true });
  const skills = task.skills.map(({ mountedAs, ...skill }) => {
    if (mountedAs) symlinkSync(skill.folder, join(parent, mountedAs));
    return { ...skill, name: mountedAs ?? skill.name };
  });
  return { ...task, skills, mount: join(task.mount, 'no-skills') };
}

/** A plugin's skill has no switch of its own, so its whole plugin is switched off. So is the bridge. */
function hiding(context: Context, hidden: HiddenSkill[]) {
  const enabled = [...mergedSetting(readClaudeSettings(context, undefined), 'enabledPlugins').keys()];
  const plugins = hidden.flatMap(({ plugin, bridged }) => {
    if (bridged) return bridgePluginId;
    return plugin ? [`${plugin}@skills-dir`, ...enabled.filter((id) => id.startsWith(`${plugin}@`))] : [];
  });
  return {
    skillOverrides: Object.fromEntries(hidden.map(({ name }) => [name, 'off'])),
    enabledPlugins: Object.fromEntries(plugins.map((id) => [id, false])),
  };
}
