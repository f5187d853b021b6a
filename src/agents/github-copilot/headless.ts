import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mountGroup, unmountGroup } from '../formats/mounted-group.ts';
import { taskPrompt } from '../formats/task-prompt.ts';
import { unaskedCalls } from '../formats/unasked-calls.ts';
import type { HeadlessCommand, HeadlessTask } from '../headless.ts';
import { copilotStream } from './stream.ts';

/** In the strongest of Copilot's folders, where the first skill of a name in the order of paths wins. */
export const runGroup = '.github/skills/00-skillmoat-run';

export const printsEvents = ['--output-format=json', '--no-auto-update', '--no-ask-user'];

/** Copilot keeps these to the project's paths. */
const fileCommands = ['mv', 'rm', 'rmdir'];
const firstWord = /^'([^']*)'|^\S+/;
/** Copilot tells the subcommands of these programs apart. */
const withSubcommand = /^(git|gh) [a-z][\w-]*/;
const builtInRule = /^(shell|write|url)$/;
const breaksRule = /[(),$]/;

export const copilotCommand: HeadlessCommand = {
  async prepare(task) {
    mountGroup(task, runGroup);
    const prompt = taskPrompt(task, ({ name, folder }) => `${name} (skill tool), at ${folder}/SKILL.md`);
    return { ...copilotLaunch(task), prompt };
  },
  unmount: (worktree) => unmountGroup(worktree, runGroup),
  readStream: copilotStream,
};

/** The stream names its session only in its last line, so the id is chosen here. */
export function copilotLaunch(task: HeadlessTask): { args: string[]; session: string } {
  const session = randomUUID();
  // Copilot does not start if one of these is missing.
  const folders = task.skills.flatMap(({ folder, dependencies }) => [folder, ...dependencies]).filter(existsSync);
  const args = [
    ...printsEvents,
    `--session-id=${session}`,
    ...(task.model ? [`--model=${task.model}`] : []),
    ...permissionFlags(task),
    ...folders.map((folder) => `--add-dir=${folder}`),
    ...task.profileArgs,
    ...task.guardArgs,
  ];
  return { args, session };
}

/** Copilot reads without asking. With nobody there, it denies whatever else no rule permits. */
function permissionFlags(task: HeadlessTask): string[] {
  const { everything, edits, fetches, commands, mcpTools } = unaskedCalls(task);
  if (everything) return [task.permissionMode === 'auto' ? '--allow-all-tools' : '--allow-all'];
  if (task.permissionMode === 'plan') return ['--deny-tool=write'];
  const rules = [
    ...(edits ? ['write'] : []),
    ...(fetches ? ['url'] : []),
    ...[...commands, ...(task.permissionMode === 'acceptEdits' ? fileCommands : [])].flatMap(shellRule),
    ...mcpTools.flatMap(([server, tool]) =>
      builtInRule.test(server) || breaksRule.test(server + tool) ? [] : tool === '*' ? server : `${server}(${tool})`,
    ),
  ];
  return [...new Set(rules)].map((rule) => `--allow-tool=${rule}`);
}

/** A rule matches a program whatever its arguments. The guard holds the rest: see `permitsByProgram`. */
function shellRule(start: string): string[] {
  const [word, program = word] = withSubcommand.exec(start)?.slice(0, 1) ?? firstWord.exec(start) ?? [];
  return !program ? ['shell'] : breaksRule.test(program) ? [] : [`shell(${program}:*)`];
}
