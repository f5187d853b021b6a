import { join } from 'node:path';
import { realPath } from '../../files/read.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import type { EvaluationCommand } from '../headless.ts';
import { inlineToml } from './guarded-run.ts';
import { codexCommand } from './headless.ts';
import { switchEntries } from './switches.ts';
import { flagsWithoutTools } from './without-tools.ts';

const anyFolder = '--skip-git-repo-check';

export const codexEvaluation: EvaluationCommand = {
  async trial(context, task, hidden) {
    // This list takes the place of the user's, so theirs is repeated, but for a name that would hide the task's skill.
    const own = (await switchEntries(context))
      .filter(({ name }) => !task.skills.some((skill) => skill.name === name))
      .map(({ name, path, enabled }) => ({ ...(path ? { path } : { name: name ?? '' }), enabled }));
    const off = hidden.map(({ path }) => ({ path: realPath(join(path, manifestName)), enabled: false }));
    const profileArgs = [anyFolder, ...task.profileArgs, '-c', `skills.config=${inlineToml([...own, ...off])}`];
    const { args, prompt } = await codexCommand.prepare({ ...task, profileArgs }, context);
    return { args, prompt: task.skills.some(({ via }) => via === 'invoked') ? prompt : task.arguments };
  },
  async question(context, { program, prompt, model, profileArgs }) {
    const args = ['exec', '--json', anyFolder, '--sandbox=read-only', ...(model ? [`--model=${model}`] : [])];
    return { args: [...args, ...profileArgs, ...(await flagsWithoutTools(context, program))], prompt };
  },
};
