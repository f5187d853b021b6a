import type { Context } from '../../settings/context.ts';
import type { EvaluationCommand, HiddenSkill } from '../headless.ts';
import { bridgePluginId } from './bridge-status.ts';
import { claudeCommand } from './headless.ts';
import { mergedSetting, readClaudeSettings, withSettings } from './settings.ts';

export const claudeEvaluation: EvaluationCommand = {
  async trial(context, task, hidden) {
    const { args } = await claudeCommand.prepare({ ...task, briefing: () => '' });
    // Memories would carry one trial's work into the next.
    const settings = { ...hiding(context, hidden), autoMemoryEnabled: false };
    return { args: withSettings(args, settings), prompt: task.arguments };
  },
  question: async (_context, { prompt, model, profileArgs }) => ({
    args: [
      ...'-p --output-format stream-json --verbose'.split(' '),
      ...(model ? [`--model=${model}`] : []),
      ...profileArgs,
      ...'--safe-mode --tools= --strict-mcp-config --no-session-persistence'.split(' '),
    ],
    prompt,
  }),
};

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
