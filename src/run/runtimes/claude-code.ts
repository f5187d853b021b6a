import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRule, withPermitted } from '../../agents/claude-code/rules.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { layerRefusingRun } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import type { PlannedSkill } from '../plan/admit-skills.ts';
import type { Plan } from '../plan/plan.ts';
import { namesOf } from '../plan/skill-names.ts';
import { briefing } from './briefing.ts';
import { claudeListener } from './claude-events.ts';
import type { Runtime } from './runtime.ts';

/** The run's skills are a plugin of this name, so no skill of the repository can take the place of one. */
const plugin = 'skillmoat-run';

export const claudeCode: Runtime = {
  async prepare({ context, plan, mount, permittedCommands, guardArgs }) {
    const { record, skills } = plan;
    writeAtomically(join(mount, '.claude-plugin/plugin.json'), JSON.stringify({ name: plugin }), { durable: false });
    const command = invokedCommand(plan);
    // Not in the prompt, where an `@path` in the repository's persona would attach any file of the machine.
    const persona = join(mount, 'persona.md');
    if (!command)
      writeFileSync(
        persona,
        briefing(plan, (skill) => `${commandOf(skill)} (Skill tool), at ${skill.folder}/SKILL.md`),
      );

    // Nobody can answer Claude Code's own prompts either, so what was approved for the run is permitted up front.
    const elsewhere = skills.flatMap(({ mountedAs, folder, dependencies }) => (mountedAs ? dependencies : folder));
    const permitted = [
      ...[join(mount, 'skills'), ...elsewhere].map(readRule),
      ...permittedCommands.map((line) => `Bash(${line}:*)`),
    ];
    const args = [
      ...'-p --output-format stream-json --verbose'.split(' '),
      `--permission-mode=${record.permissionMode}`,
      `--plugin-dir=${mount}`,
      ...(record.model ? [`--model=${record.model}`] : []),
      ...(record.maxCostUsd ? [`--max-budget-usd=${record.maxCostUsd}`] : []),
      ...(command ? [] : [`--append-system-prompt-file=${persona}`]),
      ...skills.map((skill) => `--allowedTools=Skill(${commandOf(skill)})`),
      ...(await barredSkills(context, plan)).map((name) => `--disallowedTools=Skill(${name})`),
      ...plan.profileArgs,
      ...withPermitted(guardArgs, permitted),
    ];
    const task = record.arguments;
    return { args, prompt: command ? `/${command} ${task}`.trimEnd() : `Your task:\n\n${task}` };
  },
  listen: (plan) => claudeListener(invokedCommand(plan), plan.prices),
};

/** Claude Code's rules match a skill by its exact name, so policy's patterns are tried on those that it can load. */
async function barredSkills(context: Context, { notRunnable }: Plan): Promise<string[]> {
  if (notRunnable.length === 0) return [];
  const { readCatalog } = await import('../../catalog/catalog.ts');
  const { skills, excluded } = await readCatalog(context, { agent: 'claude-code' });
  const policy = [{ layer: 'user' as const, path: '', notRunnable }];
  const barred = [...skills, ...excluded].filter((skill) => layerRefusingRun(policy, namesOf(skill)));
  return [...new Set([...notRunnable, ...barred.map(({ name }) => name)])];
}

function invokedCommand({ skills }: Plan): string | undefined {
  const invoked = skills.find(({ via }) => via === 'invoked');
  return invoked && commandOf(invoked);
}

function commandOf({ name, mountedAs }: PlannedSkill): string {
  return mountedAs ? `${plugin}:${mountedAs}` : name;
}
