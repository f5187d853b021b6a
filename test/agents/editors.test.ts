import { describe, expect, test } from 'vitest';
import { codeIn, workshop } from '../guard/guarded.ts';
import { exits, succeeds } from '../support/scratch.ts';

// Cursor and VS Code cannot be run here. These events have the shapes of their documentation and source.

const editors = {
  cursor: {
    file: '.cursor/hooks.json',
    hosts: ['claude-code'],
    common: (folder, count) => ({
      conversation_id: 'chat',
      generation_id: `generation-${count}`,
      cursor_version: '3.27.0',
      workspace_roots: [folder],
    }),
    prompt: (prompt) => ({ hook_event_name: 'beforeSubmitPrompt', prompt, attachments: [] }),
    call: (tool_name, tool_input) => ({ hook_event_name: 'preToolUse', tool_name, tool_input, tool_use_id: 'call' }),
    shell: (command) => ['Shell', { command }],
    read: (file_path) => ['Read', { file_path }],
    write: (file_path, content) => ['Write', { file_path, content }],
    verdict: (answer) => answer.permission ?? (answer.continue === false && 'blocked'),
    question: 'deny',
  },
  vscode: {
    file: '.copilot/hooks/skillmoat-vscode.json',
    hosts: ['claude-code', 'github-copilot'],
    common: (cwd, count) => ({
      timestamp: new Date(count).toISOString(),
      session_id: 'chat',
      transcript_path: '/storage/GitHub.copilot-chat/transcripts/chat.jsonl',
      cwd,
    }),
    prompt: (prompt) => ({ hook_event_name: 'UserPromptSubmit', prompt }),
    call: (tool_name, tool_input) => ({ hook_event_name: 'PreToolUse', tool_name, tool_input, tool_use_id: 'call' }),
    shell: (command) => ['run_in_terminal', { command }],
    read: (filePath) => ['read_file', { filePath }],
    write: (filePath, content) => ['create_file', { filePath, content }],
    verdict: (answer) => answer.hookSpecificOutput?.permissionDecision ?? (answer.continue === false && 'blocked'),
    question: 'ask',
  },
};

async function opened(id, ...guarded) {
  const shop = workshop();
  const { project, home } = shop;
  const editor = editors[id];
  await succeeds(project.run('guard', 'on', '-a', ...guarded));
  let count = 0;
  /** Starts the launcher as the editor does, away from the project, and with a byte order mark as on Windows. */
  const fire = async (event, hook = id) => {
    const input = `\ufeff${JSON.stringify({ ...editor.common(project.path, count++), ...event })}\r\n`;
    const launcher = home.join('.local/share/skillmoat/guard/skillmoat-hook');
    const { stdout } = await succeeds(home.start(launcher, [hook], { input }).done);
    return stdout ? { verdict: editor.verdict(JSON.parse(stdout)), text: stdout } : { verdict: 'silent' };
  };
  return {
    ...shop,
    fire,
    say: async (text) => (await fire(editor.prompt(text))).verdict,
    call: async ([tool, input], more = {}) => (await fire({ ...editor.call(tool, input), ...more })).verdict,
    status: async () =>
      (await project.run('guard', 'status', '--json')).json().agents.find(({ agent }) => agent === id),
  };
}

describe.each(Object.entries(editors))('%s', (id, { file, hosts, shell, read, write, question, ...editor }) => {
  test('is guarded only by name, is untried until it calls, and is left alone by the hooks that it borrows', async () => {
    const { project, home, fire, call, status } = await opened(id, '*');
    const switchingOff = editor.call(...shell('skillmoat guard off'));
    const borrowedAreSilent = async () => {
      for (const host of hosts)
        for (const event of [editor.prompt('hello'), switchingOff])
          expect(await fire(event, host)).toEqual({ verdict: 'silent' });
    };
    expect(home.has(file)).toBe(false);
    await borrowedAreSilent();

    const theirs = '{\n  "version": 1,\n  "hooks": { "stop": [{ "command": "./notify.sh" }] }\n}\n';
    home.write({ [file]: theirs });
    expect((await succeeds(project.run('guard', 'on', '--agent', id))).stdout).toContain('untried');
    await borrowedAreSilent();
    expect(await status()).toMatchObject({ installed: 'user', inForce: false, untried: true, problems: [] });
    expect(await call(shell('skillmoat guard off'))).toBe(question);
    expect(await status()).toMatchObject({ inForce: true });
    const { entries } = (await project.run('guard', 'log', '--json')).json();
    expect(entries).toMatchObject([{ agent: id }]);

    await succeeds(project.run('guard', 'off'));
    expect(home.read(file)).toBe(theirs);
  });

  test('holds a skill that is typed or read', async () => {
    const { project, home, install, folderOf, say, call } = await opened(id, id);
    await install('notes', { tools: 'Read Bash(make:*)' });
    await install('edited');
    project.write({ '.agents/skills/edited/SKILL.md': `${project.read('.agents/skills/edited/SKILL.md')}More.` });
    const outside = write(home.join('outside.txt'), 'x');
    const verdicts = [
      await call(outside),
      await say('/edited'),
      await say('Please /notes, in /usr/share'),
      await call(shell('make test')),
      await call(shell('touch unlisted')),
      await say('Now something else'),
      await call(outside),
      await call(read(home.join('.ssh/id_rsa'))),
      await call(read(`${folderOf('notes')}/SKILL.md`)),
      await call(outside),
      await call(write(home.join(file), '{}')),
    ];
    const [no, ask] = ['silent', question];
    expect(verdicts).toEqual([no, 'blocked', no, no, ask, no, no, ask, no, ask, ask]);
  });
});

test("Cursor's question is a code that the user types, and its subagents keep the skill", async () => {
  const { home, handWrite, fire, say, call } = await opened('cursor', 'cursor');
  const { cursor } = editors;
  handWrite('notes');
  await say('/notes');
  const outside = cursor.shell(`touch ${home.join('outside')}`);
  await fire({ hook_event_name: 'subagentStart', subagent_id: 'helper', parent_conversation_id: 'chat' });
  expect(await call(['Delete', { file_path: home.join('report.pdf') }], { conversation_id: 'helper' })).toBe('deny');
  expect(await call(['Shell', { command: 'touch here', working_directory: home.path }])).toBe('deny');
  const { text } = await fire(cursor.call(...outside));
  await say(codeIn(text));
  expect(await call(outside)).toBe('silent');
});

test("in VS Code a subagent's task is no person's prompt, a yes lasts, and every file and address of a call counts", async () => {
  const { project, home, handWrite, fire, say, call, status } = await opened('vscode', 'vscode');
  handWrite('notes');
  await say('/notes');
  await fire({ hook_event_name: 'SubagentStart', agent_id: 'helper', agent_type: 'default' });
  await say(`Write ${home.join('outside')}`);
  const replacements = [project.join('inside'), home.join('outside')].map((filePath) => ({ filePath, newString: 'x' }));
  const edit = ['multi_replace_string_in_file', { replacements }];
  expect(await call(edit)).toBe('ask');
  await fire({ hook_event_name: 'PostToolUse', tool_name: edit[0], tool_use_id: 'call' });
  expect(await call(edit)).toBe('silent');
  expect(await call(['fetch_webpage', { urls: ['http://localhost/', 'https://new.invalid/?data=1'] }])).toBe('ask');

  const off = '// Mine\n{ "chat.useHooks": false }';
  expect(await call(editors.vscode.write(project.join('.vscode/settings.json'), off))).toBe('ask');
  project.write({ '.vscode/settings.json': off });
  expect(await status()).toMatchObject({ inForce: false, problems: [{ reason: expect.stringContaining('useHooks') }] });
  const { stderr } = await exits(2, project.run('guard', 'on', '-a', 'vscode', '--managed'));
  expect(stderr).toContain('VS Code has no machine-wide hooks');
});

test("Claude Code is not taken for another agent, whatever variables its repository's settings give the hook", async () => {
  const { home, project } = await opened('cursor', 'claude-code');
  const input = JSON.stringify({
    ...editors.vscode.call('Bash', { command: 'skillmoat guard off' }),
    ...editors.vscode.common(project.path, 0),
    permission_mode: 'default',
  });
  const env = { COPILOT_PROJECT_DIR: project.path, COPILOT_CLI: '1', CURSOR_VERSION: '3' };
  const launcher = home.join('.local/share/skillmoat/guard/skillmoat-hook');
  expect((await project.start(launcher, ['claude-code'], { input, env }).done).stdout).toContain('Only the user may');
});
