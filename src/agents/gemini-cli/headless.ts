import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../error.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { asList } from '../../text/record.ts';
import { taskPrompt } from '../formats/task-prompt.ts';
import { unaskedCalls } from '../formats/unasked-calls.ts';
import type { AgentLaunch, AgentQuestion, HeadlessCommand, HeadlessTask, TaskSkill } from '../headless.ts';
import { geminiCli } from './adapter.ts';
import { runPolicy, tomlPairs } from './policy.ts';
import { addToList } from './run-home.ts';
import { geminiStream } from './stream.ts';

/** In a command's text these would run a shell command, attach a file or be replaced. */
const commandSyntax = /(?<=[!@])(?=\{)|(?<=\{)(?=\{args\}\})/g;

export const geminiCommand: HeadlessCommand = {
  async prepare(task) {
    // The repository's skill of the same name would win.
    const isRivalled = ({ name, mountedAs }: TaskSkill) =>
      mountedAs && ['.agents', '.gemini'].some((folder) => existsSync(join(task.worktree, folder, 'skills', name)));
    const refer = (skill: TaskSkill) =>
      `${skill.name}, ${isRivalled(skill) ? `by reading ${skill.folder}/SKILL.md` : 'with activate_skill'}`;
    return launchGemini(task, taskPrompt(task, refer), await task.barredSkills());
  },
  readStream: geminiStream,
};

export function launchGemini(task: HeadlessTask, prompt: string, withheld: string[]): AgentLaunch {
  const home = task.guardEnv[geminiCli.home.variable!]!;
  mkdirSync(join(home, '.agents/skills'), { recursive: true });
  for (const { folder, mountedAs } of task.skills) {
    if (!mountedAs) continue;
    rmSync(join(home, '.agents/skills', mountedAs), { force: true });
    symlinkSync(folder, join(home, '.agents/skills', mountedAs));
  }
  const calls = unaskedCalls(task);
  const readable = task.skills.flatMap(({ folder, dependencies }) => [folder, ...dependencies]);
  const launch = launchIn(home, { ...task, prompt }, runPolicy(calls, task.permissionMode === 'plan'), (settings) => {
    addToList(settings, ['context', 'includeDirectories'], readable);
    addToList(settings, ['skills', 'disabled'], withheld);
  });
  return { ...launch, args: [...launch.args, `--approval-mode=${calls.everything ? 'yolo' : 'default'}`] };
}

/** Starts Gemini CLI from a home of the run's own, with these rules and a change to that home's settings. */
export function launchIn(
  home: string,
  { prompt, model, profileArgs }: Omit<AgentQuestion, 'program'>,
  policy: string,
  change: (settings: Settings) => void,
): AgentLaunch {
  const unguarded = profileArgs.find((word) => geminiCli.offSwitches.flag!.test(word));
  if (unguarded)
    throw usageError(`with ${unguarded}, Gemini CLI tells no hook of its calls`, 'take it out of the profile');
  const own = (...path: string[]) => join(home, '.gemini', ...path);
  const rules = own('policies/skillmoat-run.toml');
  writeAtomically(rules, policy, { durable: false });
  const settings = JSON.parse(readFileSync(own('settings.json'), 'utf8')) as Settings;
  // They take the place of the folder of policies.
  if (asList(settings.policyPaths).length > 0) settings.policyPaths = [...asList(settings.policyPaths), rules];
  change(settings);
  writeFileSync(own('settings.json'), JSON.stringify(settings));

  // A prompt of its own would have each `@path` attach a file. No repository can have a command of this name.
  const command = `skillmoat-${randomUUID()}`;
  const text = tomlPairs({ prompt: prompt.replace(commandSyntax, '\\') });
  writeAtomically(own('commands', `${command}.toml`), text, { durable: false });
  const args = ['--output-format=stream-json', '--skip-trust', ...(model ? [`--model=${model}`] : []), ...profileArgs];
  return { args, prompt: `/${command}` };
}
