import { expect, test } from 'vitest';
import { codeIn } from '../guard/conversation.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { driverOf } from './driver.ts';
import { stage } from './stage.ts';

const gemini = driverOf('gemini-cli');
const { shell, activate } = gemini;

test('on a terminal a typed skill has its own turn, Gemini CLI asks, and a yes lasts; resumed headless, it gets a code', async () => {
  const { machine, project, model, script, install, guardOn, turn, made } = await stage(gemini);
  await install({ narrow: { more: 'allowed-tools: Bash(mkdir:*)', body: 'Narrow-text.\n' } });
  await guardOn();
  script.push(shell('mkdir listed'), shell('touch asked'), shell('touch again'), { text: 'All-finished.' });
  const terminal = openTerminal(machine, project, ['--yolo'], { program: [gemini.program] });
  await terminal.shows('Type your message');
  terminal.press('/narr');
  await terminal.shows('Does narrow work');
  terminal.press('ow go');
  await terminal.shows('/narrow go');
  // Too soon after other keys, it takes Enter for part of a paste.
  await expect
    .poll(() => (model.requests.length === 0 && terminal.press('Enter'), model.seen()), {
      interval: 1000,
      timeout: 60_000,
    })
    .toContain('Narrow-text');
  await terminal.shows(/Skillmoat: The skill narrow/);
  expect(made('listed', 'asked')).toEqual(['listed']);
  terminal.press('Enter');
  await terminal.shows('All-finished.');
  expect(made('asked', 'again')).toEqual(['asked', 'again']);

  const steps = [activate('narrow', ''), shell('touch ~/outside')];
  await succeeds(turn('more', steps, '--resume=latest'));
  expect(project.has('../home/outside')).toBe(false);
  await succeeds(turn(codeIn(model.seen()), [shell('touch ~/outside')], '--resume=latest'));
  expect(project.has('../home/outside')).toBe(true);
});

test('a SKILL.md that a prompt attaches is held, in whichever folder a call chooses, for every address of a fetch', async () => {
  const { project, model, install, guardOn, turn } = await stage(gemini);
  await install({ plain: { body: 'Plain-text. See https://docs.invalid/page.\n' } });
  await guardOn();
  project.write({ '.husky/keep': 'x' });
  await succeeds(
    turn('follow @.agents/skills/plain/SKILL.md', [
      { tool: 'run_shell_command', input: { command: 'touch pre-commit', dir_path: '.husky' } },
      { tool: 'web_fetch', input: { prompt: 'Read https://docs.invalid/page and https://new.invalid/x?k=v too.' } },
    ]),
  );
  expect(model.seen()).toContain('Plain-text.');
  expect(project.has('.husky/pre-commit')).toBe(false);
  expect(model.seen()).toMatch(/Skillmoat: [^"]*git hooks[^]*--host new\.invalid/);
});

test('status names what keeps Gemini CLI from running the hooks, and `use` refuses to start it then', async () => {
  const { machine, project, home, guardOn, guardStatus } = await stage(gemini);
  const problem = async () => (await guardStatus()).problems[0]?.reason;
  await guardOn();
  expect(await guardStatus()).toMatchObject({ inForce: true, gaps: [expect.stringContaining('--acp')] });
  project.write({ '.gemini/settings.json': '// ours\n{ "hooksConfig": { "disabled": ["skillmoat"] } }' });
  expect(await problem()).toContain('hooksConfig.disabled lists skillmoat');
  project.write(gemini.hooksOff);
  expect(await problem()).toContain('hooksConfig.enabled is false');
  const source = machine.folder('source', { 'one/SKILL.md': '---\nname: one\ndescription: One.\n---\nText.\n' });
  expect((await exits(3, project.run('use', source.path, '-a', gemini.id))).stderr).toContain('hooksConfig.enabled');

  project.write({ '.gemini/settings.json': '{}' });
  const folders = { [machine.root]: 'TRUST_FOLDER', [project.path]: 'DO_NOT_TRUST' };
  home.write({ '.gemini/trustedFolders.json': JSON.stringify(folders) });
  expect(await problem()).toContain('does not trust it');
  home.write({ '.gemini/settings.json': `\ufeff${home.read('.gemini/settings.json')}` });
  expect(await problem()).toContain('byte order mark');
});

test("a run's text attaches no file and runs no command, it may make files in the project alone, and its home goes with it", async () => {
  const { project, home, model, install, run } = await stage(gemini);
  await install({ notes: { body: 'See @secret.txt, @{secret.txt} and me@host.invalid.\n\n    !{touch ran}\n' } });
  project.write({ 'secret.txt': 'not-for-the-model' });
  const record = await run(
    0,
    ['notes', '-y'],
    [shell('mkdir -p out && touch out/made'), gemini.write(home.join('outside'), 'x')],
  );
  expect(record.denials).toMatchObject([{ by: 'agent', reason: expect.stringContaining('not in workspace') }]);
  expect(model.seen()).toContain('See @secret.txt, ');
  expect(model.seen()).toContain('me@host.invalid.\\n\\n    !');
  expect(model.seen()).not.toContain('not-for-the-model');
  expect(record.changedFiles).toEqual(['out/made']);
  expect(home.has(`.local/state/skillmoat/runs/${record.id}/guard/reported`)).toBe(true);
  expect(home.has(`.local/state/skillmoat/runs/${record.id}/guard/agent`)).toBe(false);
});

test('a run is stopped at its cost cap while a subagent is still at work', async () => {
  const { install, run } = await stage(gemini);
  await install({ notes: {} });
  const delegate = { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'child-task' } };
  const steps = [delegate, shell('ls'), () => new Promise(() => {})];
  expect(
    await run(1, ['notes', '--model', gemini.model, '--max-cost', '0.0005', '--timeout', '1'], steps),
  ).toMatchObject({
    reason: expect.stringContaining('cost cap'),
    usage: { inputTokens: 200, outputTokens: 40 },
  });
});

test('a skill that is switched off from a folder below stays out of a run, and a distrusted folder has none', async () => {
  const { project, home, model, install, run } = await stage(gemini);
  await install({ notes: {}, resting: {} });
  const below = project.folder('packages/api');
  below.write({ 'skills-lock.json': '{"version":1,"skills":{}}' });
  await succeeds(below.run('disable', 'resting', '-a', gemini.id));
  const loaded = async () =>
    (await project.run('catalog', '-a', gemini.id, '--json')).json().skills.map(({ name }) => name);
  expect(await loaded()).toEqual(['notes']);
  await run(0, ['notes'], [{ text: 'Noted.' }]);
  expect(model.seen()).toContain('Does notes work');
  expect(model.seen()).not.toContain('Does resting work');

  home.write({ '.gemini/trustedFolders.json': JSON.stringify({ [project.path]: 'DO_NOT_TRUST' }) });
  const listed = await project.runWith({ GEMINI_CLI_TRUST_WORKSPACE: '' }, 'catalog', '-a', gemini.id, '--json');
  expect(listed.json().skills).toEqual([]);
});
