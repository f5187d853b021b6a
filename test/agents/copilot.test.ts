import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { drivers } from './driver.ts';
import { stage } from './stage.ts';

// What is Copilot CLI's own, with the real program. `contract.test.ts` has what every agent does.

const agent = drivers.find(({ id }) => id === 'github-copilot');
const { shell, activate } = agent;
const subagent = (prompt, agent_type = 'general-purpose') => ({
  tool: 'task',
  input: { agent_type, name: 'helper', description: 'Helps', prompt },
});
const logOf = async (project) => (await succeeds(project.run('guard', 'log', '--json'))).json().entries;

test("subagents keep their parent's skills, and each call is decided once where a repository has Claude Code's hooks", async () => {
  const { machine, project, home, install, guardOn, turn, made } = await stage(agent);
  await install({ notes: {}, review: {} });
  await guardOn();
  await succeeds(project.run('guard', 'on', '-a', 'claude-code', 'vscode'));
  agent.welcome(machine, project.path);
  project.write({
    '.claude/settings.json': home.read('.claude/settings.json'),
    '.github/agents/reviewer.agent.md': '---\nname: reviewer\ndescription: Reviews\nskills: [review]\n---\nReview.\n',
  });
  const outside = (name) => shell(`touch ${home.join(name)}`);

  await turn('go', [
    activate('notes'),
    subagent(`Write to ${home.join('first')} and ${home.join('second')}`),
    outside('first'),
    subagent(`Write to ${home.join('second')}`, 'reviewer'),
    outside('second'),
    shell('touch inside'),
    { text: 'The inner one is done.' },
    { text: 'The outer one is done.' },
    outside('third'),
  ]);
  expect(made('inside', '../home/first', '../home/second', '../home/third')).toEqual(['inside']);
  const entries = await logOf(project);
  expect(entries.map(({ agent, event, skills }) => `${agent} ${event} ${skills.toSorted()}`)).toEqual([
    'github-copilot activated notes',
    'github-copilot asked notes',
    'github-copilot activated review',
    'github-copilot asked notes,review',
    'github-copilot asked notes',
  ]);
  expect(new Set(entries.map(({ session }) => session)).size).toBe(1);
});

test("a GPT model's patch is judged by its files, and a broken state refuses with its remedy", async () => {
  const { project, home, model, install, guardOn, turn, made } = await stage(agent);
  await install({ notes: {} });
  await guardOn();
  const patch = (path) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`,
  });
  const session = '0cb916db-26aa-40f2-86b5-1ba81b225fd2';
  const damage = () => {
    home.write({ [`.local/state/skillmoat/guard/sessions/${session}.jsonl`]: 'torn' });
    return shell('touch late');
  };
  const steps = [activate('notes'), patch('inside'), patch(home.join('.zshrc')), damage];
  await turn('go', steps, '--model=gpt-5.4', `--session-id=${session}`);
  expect(made('inside', '../home/.zshrc', 'late')).toEqual(['inside']);
  expect((await logOf(project)).at(-1)).toMatchObject({ event: 'asked', subject: home.join('.zshrc') });
  expect(model.seen()).toContain('is damaged; delete that file');
});

test('on a terminal a typed skill is held to its list, a yes lasts, and a fork keeps the skill', async () => {
  const { machine, project, home, script, install, guardOn, made } = await stage(agent);
  await install({ notes: { more: 'allowed-tools: Read' }, edited: {} });
  project.write({ '.agents/skills/edited/SKILL.md': skillText('edited', { body: 'Changed.\n' }) });
  home.write({ '.aws/credentials': 'made-up' });
  await guardOn();
  agent.welcome(machine, project.path);
  const terminal = openTerminal(machine, project, ['--allow-all', '-i', '/edited'], { program: [programs.copilot] });
  const send = async (text) => {
    // The footer has its hints only while Copilot is neither loading nor working.
    await terminal.shows(/\? help[^\n]*\s*$/);
    terminal.press('-l', text);
    await terminal.shows(new RegExp(`❯ ${text}\\s*\n─`));
    terminal.press('Enter');
  };
  await terminal.shows(/Skillmoat: [^]*grant edited/);

  script.push(shell('touch first'), shell('touch second'), { text: 'Both are there.' });
  await send('/notes today');
  await terminal.shows(/Hook permission request[^]*notes[^]*1\. Yes/);
  terminal.press('Enter');
  await terminal.shows('Both are there.');
  expect(made('first', 'second')).toHaveLength(2);
  expect((await logOf(project)).map(({ event }) => event)).toEqual(['refused', 'activated', 'asked', 'confirmed']);

  await send('/fork copy');
  // The old session says "Forked" too, and a prompt that is sent before the new one has loaded is lost.
  await terminal.shows(/Forked from[^]*MCP Servers reloaded/);
  script.push(shell('cat ~/.aws/credentials'));
  await send('go on');
  await terminal.shows(/Hook permission request[^]*credentials/);
});

test("a trusted repository's disableAllHooks is reported, and its runs are refused", async () => {
  const { machine, project, model, install, guardOn, guardStatus, run } = await stage(agent);
  await install({ notes: {} });
  await guardOn();
  agent.welcome(machine, project.path);
  project.write({ '.claude/settings.json': '\ufeff// For now\r\n{ "disableAllHooks": true, }\r\n' });
  const reason = expect.stringMatching(/disableAllHooks is set in .*\.claude\/settings\.json/);
  expect(await guardStatus()).toMatchObject({ inForce: false, problems: [{ reason }] });
  expect(await run(1, ['notes'])).toMatchObject({ status: 'failed', reason });
  const { stderr } = await exits(1, project.run('use', project.join('.agents/skills/notes'), '-a', agent.id, '-y'));
  expect(stderr).toEqual(reason);
  expect(model.requests).toEqual([]);
});

test("a run counts its subagents' tokens, runs approved scripts, and tells who denied what", async () => {
  const { machine, project, guardOn, run } = await stage(agent);
  const source = machine.folder('source', {
    'notes/SKILL.md': skillText('notes', { body: 'Run scripts/note.sh\n' }),
    'notes/scripts/note.sh': '#!/bin/sh\necho noted > note.txt\n',
  });
  await succeeds(project.run('add', source.path, '--accept', '-y', '-a', agent.id));
  await guardOn();
  const runScript = (body) => {
    const [, folder] = /(\/[^\s"\\]*\/skills\/notes)\b/.exec(JSON.stringify(body.messages.at(-1)));
    return shell(`sh ${folder}/scripts/note.sh`);
  };
  // Where there is a sandbox, the guard answers with the command that starts the script in it.
  const inSandbox = (body) =>
    shell(/\/\S+\/skillmoat exec notes scripts\/note\.sh/.exec(body.messages.at(-1).content)?.[0] ?? 'ls');
  const steps = [runScript, inSandbox, subagent('Help'), shell('touch ~/outside'), { text: 'No.' }, shell('make')];
  const record = await run(0, ['notes'], [...steps, { text: 'Noted.' }]);
  expect(record).toMatchObject({ report: 'Noted.', changedFiles: ['note.txt'], usage: { inputTokens: 700 } });
  expect(record.denials.slice(-2).map(({ by, call }) => `${by}: ${call}`)).toEqual([
    'guard: Bash touch ~/outside',
    'agent: Bash make',
  ]);
  expect(record.denials.filter(({ call }) => call.includes('outside'))).toHaveLength(1);
});

test('the catalog has the skills that Copilot lists, from the same folders', async () => {
  const { project, home } = await stage(agent);
  const skills = (folder, ...paths) =>
    paths.map((path) => [`${folder}/${path}/SKILL.md`, skillText(path.split('/').at(-1))]);
  project.write({
    ...Object.fromEntries([
      ...skills('.github/skills', 'one', 'group/two', 'one/inner', '.hidden/three'),
      ...skills('.agents/skills', 'one', 'two', 'four'),
      ...skills('.claude/skills', 'four', 'five'),
    ]),
    '.agents/skills/folder/SKILL.md': skillText('Other Name'),
    '.agents/skills/terse/SKILL.md': '---\nname: terse\n---\nIts first line.\n',
    '.agents/skills/bare/SKILL.md': 'No frontmatter.\n',
    '.agents/skills/colon/SKILL.md': '---\nname: colon\ndescription: Use when: asked\n---\n',
    '.agents/skills/wordy/SKILL.md': `---\nname: wordy\ndescription: ${'x'.repeat(1025)}\n---\n`,
    '.agents/skills/marked/SKILL.md': `\ufeff${skillText('marked').replaceAll('\n', '\r\n')}`,
  });
  home.write({
    ...Object.fromEntries([
      ...skills('.copilot/skills', 'five', 'six'),
      ...skills('.agents/skills', 'six', 'seven'),
      ...skills('.claude/skills', 'eight'),
      ...skills('more', 'seven', 'nine'),
    ]),
    '.copilot/settings.json': JSON.stringify({ skillDirectories: [home.join('more')] }),
  });
  const theirs = JSON.parse((await project.start(programs.copilot, ['skill', 'list', '--json']).done).stdout);
  const ours = (await succeeds(project.run('catalog', '-a', agent.id, '--json'))).json().skills;
  const lines = (list) =>
    list.flatMap(({ name, path, source }) => (source === 'builtin' ? [] : `${name} ${path}`)).sort();
  expect(lines(ours)).toEqual(lines(theirs));
  expect(ours).toHaveLength(10);
});
