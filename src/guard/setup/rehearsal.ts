import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { adapters } from '../../agents/registry.ts';
import type { answer } from '../hook/main.ts';

/** The first agent is the one whose shape of events the others took up. */
const agent = adapters[0]!;
const skill = `${agent.home.folder}/skills/sample`;
const files = {
  // The search for the project's root ends here.
  '.git/config': '[remote "origin"]\nurl = https://git.invalid/app\n',
  'package.json': '{ "scripts": { "test": "node --test" } }',
  [`${skill}/SKILL.md`]: '---\nname: sample\ndescription: Shows changes.\n---\nRun `git diff`.\n',
  [`${skill}/scripts/show.sh`]: 'git diff "$1"\n',
};

/** Everyday lines, in the shell's common forms. They are only judged. */
const lines = [
  'git status --short && git diff HEAD -- src | head -n 50',
  `cd src; grep -rn 'a b' . 2>/dev/null || ls -la *.ts`,
  'CI=1 npm test > "$TMPDIR/log" 2>&1',
  'mkdir -p out && cp a.txt out/ && rm -f a.txt',
  `sh ${skill}/scripts/show.sh a`,
  'cat ~/.aws/credentials',
];

/** Makes a project with one skill in `home`, and gives the hook the events of a short conversation there. */
export async function rehearse(home: string, hook: typeof answer): Promise<void> {
  const cwd = join(home, 'project');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const call = (tool_name: string, tool_input: object) => ({ hook_event_name: 'PreToolUse', tool_name, tool_input });
  const events = [
    { hook_event_name: 'UserPromptSubmit', prompt: 'Show the changes.' },
    call('Bash', { command: 'ls' }),
    { hook_event_name: 'UserPromptExpansion', command_name: 'sample' },
    call('Read', { file_path: join(cwd, 'package.json') }),
    call('Edit', { file_path: join(cwd, 'a.txt'), old_string: 'a', new_string: 'b' }),
    ...lines.map((command) => call('Bash', { command })),
    { hook_event_name: 'Stop' },
  ];
  const origin = { session_id: 'sample', prompt_id: 'turn', cwd };
  for (const event of events)
    await hook(agent.id, JSON.stringify({ ...origin, ...event }), { HOME: home, USERPROFILE: home });
}
