import { join } from 'node:path';
import { usageError } from '../../error.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { setNested } from '../formats/json-settings.ts';
import { taskPrompt } from '../formats/task-prompt.ts';
import { unaskedCalls } from '../formats/unasked-calls.ts';
import type { AgentLaunch, AgentQuestion, HeadlessCommand, HeadlessTask } from '../headless.ts';
import { openCode } from './adapter.ts';
import { settingsVariable } from './run-settings.ts';
import { noteFilesWithoutSchema, takeBackSchemaLines } from './schema-line.ts';
import { openCodeStream } from './stream.ts';

const agent = 'skillmoat-run';
const harmlessTools = 'read list glob grep lsp todowrite task'.split(' ');

export const openCodeCommand: HeadlessCommand = {
  async prepare(task, context) {
    noteFilesWithoutSchema(context, task.worktree, task.mount);
    const prompt = taskPrompt(task, ({ name }) => `${name}, with the skill tool`);
    return launchOpenCode(task, prompt, await task.barredSkills());
  },
  unmount: takeBackSchemaLines,
  readStream: openCodeStream,
};

export function launchOpenCode(task: HeadlessTask, prompt: string, withheld: string[]): AgentLaunch {
  const unguarded = task.profileArgs.find(
    (word) => openCode.offSwitches.flag!.test(word) || word.startsWith('--attach'),
  );
  if (unguarded) throw usageError(`with ${unguarded}, OpenCode does not load the guard`, 'take it out of the profile');
  const settings = settingsVariable(task.guardEnv, (own) => {
    defineAgent(own);
    setNested(
      own,
      ['skills', 'paths'],
      task.skills.map(({ folder }) => folder),
    );
    // Or the first call that nobody approves would end the run as if it were done.
    setNested(own, ['experimental', 'continue_loop_on_deny'], true);
  });
  const skills = task.skills.map(({ name, folder, description }) => ({ name, path: folder, description }));
  const forPlugin = JSON.stringify({ agent, skills, permission: permissionOf(task, withheld) });
  return { args: runArgs(task), prompt, env: { ...settings, SKILLMOAT_OPENCODE_RUN: forPlugin } };
}

/** It has no tools, unless the guard's plugin gives it some. */
export function defineAgent(settings: Settings): void {
  setNested(settings, ['agent', agent], { mode: 'primary', permission: { '*': 'deny' } });
}

/** A title spares the request that would make one up. */
export function runArgs({ model, profileArgs }: Pick<AgentQuestion, 'model' | 'profileArgs'>): string[] {
  return [
    'run',
    '--format=json',
    `--agent=${agent}`,
    '--title=Skillmoat',
    ...(model ? [`--model=${model}`] : []),
    ...profileArgs,
  ];
}

/** The last rule that matches counts, and with nobody there `ask` is a refusal. */
function permissionOf(task: HeadlessTask, withheld: string[]): Settings {
  const { everything, edits, fetches, commands, mcpTools } = unaskedCalls(task);
  const every = (action: string, keys: string[]) => Object.fromEntries(keys.map((key) => [key, action]));
  const always = {
    skill: { '*': 'allow', ...every('deny', withheld) },
    ...every('deny', ['question', 'plan_enter', 'plan_exit']),
  };
  if (everything) return { '*': 'allow', ...always };
  const readable = task.skills.flatMap(({ folder, dependencies }) => [folder, ...dependencies]);
  return {
    '*': 'ask',
    ...every('allow', [...harmlessTools, ...mcpTools.map((names) => names.join('_'))]),
    ...every('allow', [...(edits ? ['edit'] : []), ...(fetches ? ['webfetch'] : [])]),
    bash: {
      '*': 'ask',
      ...every(
        'allow',
        commands.map((start) => `${start} *`.trim()),
      ),
    },
    external_directory: {
      '*': 'ask',
      ...every(
        'allow',
        readable.map((folder) => join(folder, '*')),
      ),
    },
    ...always,
  };
}
