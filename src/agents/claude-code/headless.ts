import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../files/write-atomically.ts';
import { toolKey } from '../../grant/tools/tool-rule.ts';
import type { HeadlessCommand, TaskSkill } from '../headless.ts';
import { readRule, withPermitted } from './settings.ts';
import { claudeStream } from './stream.ts';

/** The run's skills are a plugin of this name, so no skill of the repository can take the place of one. */
const plugin = 'skillmoat-run';

export const claudeCommand: HeadlessCommand = {
  async prepare(task) {
    const { mount, skills, permittedCommands } = task;
    writeAtomically(join(mount, '.claude-plugin/plugin.json'), JSON.stringify({ name: plugin }), { durable: false });
    const command = invokedCommand(skills);
    // Not in the prompt, where an `@path` in a persona or a mentioned skill would attach any file of the machine.
    const briefing = join(mount, 'briefing.md');
    writeFileSync(
      briefing,
      task.briefing((skill) => `${commandOf(skill)} (Skill tool), at ${skill.folder}/SKILL.md`),
    );

    // Nobody can answer Claude Code's own prompts either, so what was approved for the run is permitted up front.
    const elsewhere = skills.flatMap(({ mountedAs, folder, dependencies }) => (mountedAs ? dependencies : folder));
    const plugins = new Set(skills.flatMap(({ pluginFolder }) => pluginFolder ?? []));
    const permitted = [
      ...[join(mount, 'skills'), ...elsewhere, ...plugins].map(readRule),
      ...permittedCommands.map((line) => `Bash(${line}:*)`),
    ];
    const args = [
      ...'-p --output-format stream-json --verbose'.split(' '),
      `--permission-mode=${task.permissionMode}`,
      ...[mount, ...plugins].map((folder) => `--plugin-dir=${folder}`),
      ...(task.model ? [`--model=${task.model}`] : []),
      ...(task.maxCostUsd ? [`--max-budget-usd=${task.maxCostUsd}`] : []),
      `--append-system-prompt-file=${briefing}`,
      ...task.declaredTools.map((tool) => `--allowedTools=${toolRule(tool)}`),
      ...skills.map((skill) => `--allowedTools=Skill(${commandOf(skill)})`),
      ...(await task.barredSkills()).map((name) => `--disallowedTools=Skill(${name})`),
      ...task.profileArgs,
      ...withPermitted(task.guardArgs, permitted),
    ];
    return { args, prompt: command ? `/${command} ${task.arguments}`.trimEnd() : `Your task:\n\n${task.arguments}` };
  },
  readStream: (source) => claudeStream(source, invokedCommand(source.skills)),
};

/** An entry of `allowed-tools` as Claude Code spells it: it would take `web_fetch` for no tool of its own, and so ask. */
function toolRule(entry: string): string {
  return ['WebFetch', 'WebSearch'].find((tool) => toolKey(tool) === toolKey(entry)) ?? entry;
}

function invokedCommand(skills: TaskSkill[]): string | undefined {
  const invoked = skills.find(({ via }) => via === 'invoked');
  return invoked && commandOf(invoked);
}

function commandOf({ name, mountedAs }: TaskSkill): string {
  return mountedAs ? `${plugin}:${mountedAs}` : name;
}
