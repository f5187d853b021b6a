import { invokedOr } from '../formats/task-prompt.ts';
import type { EvaluationCommand } from '../headless.ts';
import { defineAgent, launchOpenCode, runArgs } from './headless.ts';
import { settingsVariable } from './run-settings.ts';

export const openCodeEvaluation: EvaluationCommand = {
  async trial(_context, task, hidden) {
    const isNamesake = (name: string) => task.skills.some((skill) => skill.name === name);
    const others = hidden.map(({ name }) => name).filter((name) => !isNamesake(name));
    const launch = launchOpenCode(task, invokedOr(task, task.arguments), others);
    if (others.length === hidden.length) return launch;
    // A rule goes by name, so a namesake is hidden by not reading the folders that skills are installed in.
    return { ...launch, env: { ...launch.env, OPENCODE_DISABLE_EXTERNAL_SKILLS: '1' } };
  },
  question: async ({ env }, question) => ({
    args: [...runArgs(question), '--pure'],
    prompt: question.prompt,
    env: settingsVariable(env, defineAgent),
  }),
};
