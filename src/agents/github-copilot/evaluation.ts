import { join } from 'node:path';
import { writeAtomically } from '../../files/write-atomically.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { mountGroup } from '../formats/mounted-group.ts';
import { invokedOr } from '../formats/task-prompt.ts';
import type { EvaluationCommand } from '../headless.ts';
import { copilotLaunch, printsEvents, runGroup } from './headless.ts';

const withoutTools = ['--available-tools=none', '--disable-builtin-mcps', '--no-custom-instructions'];

export const copilotEvaluation: EvaluationCommand = {
  async trial(_context, task, hidden) {
    const group = mountGroup(task, runGroup);
    // No flag switches a skill off, so each is shadowed by an empty one that the model is not shown.
    const others = hidden.filter(({ name }) => !task.skills.some((skill) => skill.name === name));
    for (const [index, { name }] of others.entries()) {
      const text = `---\nname: ${JSON.stringify(name)}\ndescription: Hidden.\ndisable-model-invocation: true\n---\n`;
      writeAtomically(join(group, `_hidden-${index}`, manifestName), text, { durable: false });
    }
    return { ...copilotLaunch(task), prompt: invokedOr(task, task.arguments) };
  },
  question: async (_context, { prompt, model, profileArgs }) => ({
    args: [...printsEvents, ...(model ? [`--model=${model}`] : []), ...profileArgs, ...withoutTools],
    prompt,
  }),
};
