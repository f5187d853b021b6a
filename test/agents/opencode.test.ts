import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codeIn } from '../guard/conversation.ts';
import { skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { driverOf } from './driver.ts';
import { stage } from './stage.ts';

const openCode = driverOf('opencode');
const { shell, activate } = openCode;
const delegate = { tool: 'task', input: { description: 'Work', prompt: 'child-task', subagent_type: 'general' } };

test("a typed skill's load-time commands run only once the guard has judged them, and never if it is broken", async () => {
  const { project, home, model, guardOn, turn, made } = await stage(openCode);
  const write = (body) => project.write({ '.agents/skills/loads/SKILL.md': skillText('loads', { body }) });
  await guardOn();
  write('Said: !`printf out%s put`\n');
  await succeeds(turn('now', [], '--command=loads'));
  expect(model.seen()).toContain('Said: output');

  write('!`echo : >> ~/.zshrc`\n');
  expect((await turn('now', [], '--command=loads')).code).toBe(1);
  expect((await project.run('guard', 'log')).stdout).toContain('.zshrc');

  rmSync(home.join('.local/share/skillmoat/guard'), { recursive: true });
  expect((await turn('now', [shell('touch unguarded')], '--command=loads')).code).toBe(1);
  expect(made('../home/.zshrc', 'unguarded')).toEqual([]);
});

test("the project's skill wins its name, and holds subagents and forks; a code says yes", async () => {
  const { project, home, model, install, guardOn, turn, made } = await stage(openCode);
  await install({ plain: { body: 'The-global-text.\n' } }, '-g');
  await install({ plain: { body: 'The-project-text.\n' } });
  await guardOn();
  home.write({ '.aws/credentials': 'made-up-credential' });
  const inHome = { tool: 'bash', input: { command: 'touch outside', workdir: home.path, description: 'Work' } };
  const child = [shell('cat ~/.aws/credentials'), shell('touch by-child'), { text: 'Child done.' }];
  await succeeds(turn('go', [activate('plain', ''), delegate, ...child, inHome]));
  expect(made('by-child', '../home/outside')).toEqual(['by-child']);
  expect(model.seen()).toContain('The-project-text');
  expect(model.seen()).not.toContain('The-global-text');

  const code = codeIn(JSON.stringify(model.requests.at(-1)));
  await succeeds(turn(code, [inHome], '--continue'));
  expect(project.has('../home/outside')).toBe(true);
  await succeeds(turn('later', [shell('cat ~/.aws/credentials')], '--continue', '--fork'));
  expect(model.seen()).not.toContain('made-up-credential');
});

test('status tells of a plugin that may not load, and guard off leaves nothing behind', async () => {
  const { machine, project, home, guardOn, guardStatus } = await stage(openCode);
  const plugin = '.config/opencode/plugins/skillmoat-hook.js';
  const before = home.tree('.config/opencode');
  await guardOn();
  expect(await guardStatus()).toMatchObject({ inForce: true, gaps: [expect.stringContaining('--pure')] });
  project.write({ 'opencode.jsonc': '// ours\n{ "skills": { "urls": ["https://skills.invalid/"] } }' });
  expect((await project.run('guard', 'status')).stdout).toMatch(/but not in .*skills\.urls.* opencode\.jsonc/);
  home.write({ [plugin]: `${home.read(plugin)}}` });
  expect((await guardStatus()).problems[0].reason).toContain('may skip it');
  await guardOn();
  machine.env['OPENCODE_PURE'] = '1';
  expect((await guardStatus()).problems[0].reason).toContain('OPENCODE_PURE');
  await succeeds(project.run('guard', 'off'));
  expect(home.tree('.config/opencode')).toEqual(before);
});

test("a run counts its subagent's tokens, and records each call that its mode does not permit", async () => {
  const { install, run } = await stage(openCode);
  await install({ notes: {} });
  const record = await run(
    0,
    ['notes'],
    [
      delegate,
      shell('make'),
      { text: 'Child done.' },
      shell('npm test'),
      shell('mkdir out && touch out/made'),
      { text: 'Over.' },
    ],
  );
  expect(record).toMatchObject({
    report: 'Over.',
    model: 'local/scripted',
    changedFiles: ['out/made'],
    denials: [
      { by: 'agent', call: 'Bash make' },
      { by: 'agent', call: 'Bash npm test' },
    ],
    usage: { inputTokens: 600, outputTokens: 120, costUsd: expect.closeTo(0.0018, 6) },
  });
});

test('doctor tells of two skills with one name unless they are copies, and enable overrules a pattern', async () => {
  const { project } = await stage(openCode);
  const clashes = async () => (await project.run('doctor', '--json')).stdout.includes('name-clash');
  project.write({
    '.agents/skills/twin/SKILL.md': skillText('twin'),
    '.claude/skills/twin/SKILL.md': skillText('twin'),
  });
  expect(await clashes()).toBe(false);
  project.write({ '.claude/skills/twin/SKILL.md': skillText('twin', { body: 'Other.\n' }) });
  expect(await clashes()).toBe(true);

  project.write({ 'opencode.jsonc': '\ufeff// ours\r\n{ "permission": { "skill": "deny" }, }\r\n' });
  const loaded = async () => (await succeeds(project.run('catalog', '-a', openCode.id, '--json'))).json().skills.length;
  expect(await loaded()).toBe(0);
  await succeeds(project.run('enable', 'twin', '-a', openCode.id));
  expect(await loaded()).toBe(2);
  expect(project.read('opencode.jsonc')).toContain('// ours');
});

test("a switch keeps the user's own rule, and says so where a project's settings overrule it", async () => {
  const { project, home, install } = await stage(openCode);
  await install({ tidy: {} });
  const own = '{"permission":{"skill":{"tidy":"ask" // always\n}}}';
  project.write({ 'opencode.json': own });
  const loaded = async () =>
    (await project.run('catalog', '-a', openCode.id, '--json')).json().skills.map(({ name }) => name);
  await succeeds(project.run('disable', 'tidy', '-a', openCode.id));
  expect(await loaded()).toEqual([]);
  await succeeds(project.run('enable', 'tidy', '-a', openCode.id));
  expect([await loaded(), project.read('opencode.json')]).toEqual([['tidy'], own]);

  home.write({ '.agents/skills/mine/SKILL.md': skillText('mine') });
  project.write({ 'opencode.json': '{"permission":"allow"}', 'opencode.jsonc': null });
  expect((await succeeds(project.run('disable', 'mine', '-g', '-a', openCode.id))).stderr).toContain(
    'still loads mine',
  );
  expect((await loaded()).sort()).toEqual(['mine', 'tidy']);
  project.write({ 'opencode.json': '{"permission":{"*":"deny"}}' });
  expect([await loaded(), (await project.run('list', '--json')).json()[0].status]).toEqual([[], 'ok']);
});

test('the line that OpenCode adds to its settings is no change of a run', async () => {
  const { project, install, run } = await stage(openCode);
  await install({ notes: {} });
  project.write({ 'opencode.json': '{ "share": "disabled" }\n' });
  expect((await run(0, ['notes'], [{ text: 'Nothing to do.' }])).changedFiles).toEqual([]);
});

test('on a terminal the user sees why a call was stopped, though the model says nothing of it', async () => {
  const { machine, project, script, install, guardOn } = await stage(openCode);
  await install({ notes: {} });
  await guardOn();
  script.push(activate('notes', ''), shell('touch ~/outside'));
  const terminal = openTerminal(machine, project, ['--prompt=go'], { program: [openCode.program] });
  await expect
    .poll(() => terminal.screen(), { timeout: 90_000 })
    .toMatch(/Skillmoat: The skill notes[^]*send just:[^]*yes-\w{6}/);
});
