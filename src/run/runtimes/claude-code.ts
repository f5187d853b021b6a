import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { PlannedSkill } from '../plan/admit-skills.ts';
import type { Plan } from '../plan/plan.ts';
import { briefing } from './briefing.ts';
import { claudeListener } from './claude-events.ts';
import type { Runtime } from './runtime.ts';

/** The run's skills are a plugin of this name, so no skill of the repository can take the place of one. */
const plugin = 'skillmoat-run';

export const claudeCode: Runtime = {
  prepare({ plan, mount, permittedCommands }) {
    const { record, skills, notRunnable } = plan;
    writeAtomically(join(mount, '.claude-plugin/plugin.json'), JSON.stringify({ name: plugin }), { durable: false });
    // Nobody can answer Claude Code's own prompts either, so what was approved for the run is permitted up front.
    const permitted = [
      ...skills.map((skill) => `Skill(${commandOf(skill)})`),
      ...skills.flatMap(({ folder, dependencies }) => [folder, ...dependencies]).map((path) => `Read(/${path}/**)`),
      ...permittedCommands.map((command) => `Bash(${command}:*)`),
    ];
    const args = [
      ...'-p --output-format stream-json --verbose'.split(' '),
      `--permission-mode=${record.permissionMode}`,
      `--plugin-dir=${mount}`,
      ...(record.model ? [`--model=${record.model}`] : []),
      ...(record.maxCostUsd ? [`--max-budget-usd=${record.maxCostUsd}`] : []),
      ...permitted.map((rule) => `--allowedTools=${rule}`),
      ...notRunnable.map((name) => `--disallowedTools=Skill(${name})`),
    ];
    const command = invokedCommand(plan);
    if (command) return { args, prompt: `/${command} ${record.arguments}`.trimEnd() };

    // Not in the prompt, where an `@path` in the repository's persona would attach any file of the machine.
    const system = join(mount, 'persona.md');
    writeFileSync(
      system,
      briefing(plan, (skill) => `${commandOf(skill)} (Skill tool), at ${skill.folder}/SKILL.md`),
    );
    return { args: [...args, `--append-system-prompt-file=${system}`], prompt: `Your task:\n\n${record.arguments}` };
  },
  listen: (plan) => claudeListener(invokedCommand(plan), plan.prices),
};

function invokedCommand({ skills }: Plan): string | undefined {
  const invoked = skills.find(({ via }) => via === 'invoked');
  return invoked && commandOf(invoked);
}

function commandOf({ name, mountedAs }: PlannedSkill): string {
  return mountedAs ? `${plugin}:${mountedAs}` : name;
}
