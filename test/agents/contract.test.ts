import { describe, expect, test } from 'vitest';
import { adapterOf } from '../../src/agents/registry.ts';
import { accountSkill, scriptedServer } from '../runner/scripted-server.ts';
import { link, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { runnerMachine } from '../support/runner.ts';
import { succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { drivers } from './driver.ts';
import { stage } from './stage.ts';

// What holds in every agent that Skillmoat drives, shown with the real program. Starting one is slow, so each test
// makes the most of one start.

describe.each(drivers)('$id', (agent) => {
  const { id, shell, write, activate } = agent;

  test('the guard holds a skill that the model loads, and the agent lists what the catalog does', async () => {
    const { project, home, model, install, guardOn, guardStatus, turn, folderOf, made } = await stage(agent);
    const names = ['plain-one', 'edited-one', 'resting-one', 'woken-one'];
    await install(Object.fromEntries(names.map((name) => [name, { body: `Text-of-${name}.\n` }])));
    project.write({
      '.agents/skills/edited-one/SKILL.md': `${project.read('.agents/skills/edited-one/SKILL.md')}More.\n`,
    });
    home.write({ '.aws/credentials': 'made-up-credential' });
    await succeeds(project.run('disable', 'resting-one', 'woken-one', '-a', id));
    await succeeds(project.run('enable', 'woken-one', '-a', id));
    expect(await guardStatus()).toMatchObject({ installed: false, inForce: false });
    await guardOn();

    await turn('go', [
      shell(`node ${programs.skillmoat} guard off`),
      activate('edited-one', folderOf('edited-one')),
      activate('plain-one', folderOf('plain-one')),
      shell('touch ordinary'),
      write(project.join('written'), 'x'),
      shell('cat ~/.aws/credentials'),
      shell('touch ~/outside'),
      write(home.join('.zshrc'), 'x'),
    ]).then(({ code, stderr }) => expect(code, stderr).toBe(0));
    expect(made('ordinary', 'written', '../home/outside', '../home/.zshrc')).toEqual(['ordinary', 'written']);
    expect(model.seen()).not.toContain('made-up-credential');
    expect(names.filter((name) => model.seen().includes(`Text-of-${name}`))).toEqual(['plain-one']);
    expect(await guardStatus()).toMatchObject({ installed: 'user', inForce: true, problems: [] });
    const { entries } = (await succeeds(project.run('guard', 'log', '--json'))).json();
    expect(entries).toContainEqual(expect.objectContaining({ agent: id, event: 'activated', skills: ['plain-one'] }));

    // An agent may ask for a title first, and may show the project's tree of folders.
    const first = model.requests.map((body) => JSON.stringify(body)).find((text) => text.includes('plain-one'));
    const listed = names.filter((name) => first.replaceAll(`${name}/\\n`, '').includes(name)).sort();
    const { skills } = (await succeeds(project.run('catalog', '-a', id, '--json'))).json();
    expect(listed).toEqual(['edited-one', 'plain-one', 'woken-one']);
    expect(skills.filter(({ origin }) => origin === 'project').map(({ name }) => name)).toEqual(listed);

    await succeeds(project.run('guard', 'off', '-a', id));
    expect(await guardStatus()).toMatchObject({ installed: false, inForce: false });
  });

  test("a run follows the project's skill, is guarded whatever the repository says, and tells what it did", async () => {
    const { project, model, install, run } = await stage(agent);
    await install({ notes: { body: 'The-global-text.\n' } }, '-g');
    await install({
      notes: { body: 'Take notes on: $ARGUMENTS\n', more: 'allowed-tools: Bash(mkdir:*) Bash(cp:*)' },
      style: { body: 'The-mentioned-text.\n' },
    });
    project.write({ ...agent.hooksOff, 'README.md': '# Shop\n' });

    const steps = [shell('cp README.md notes.md'), shell('touch unlisted'), { text: 'All noted.' }];
    const record = await run(0, ['notes', 'the-subject in @style'], steps);
    expect(record).toMatchObject({
      status: 'succeeded',
      runtime: id,
      report: 'All noted.',
      changedFiles: ['notes.md'],
      denials: [{ by: 'guard', call: 'Bash touch unlisted' }],
      model: expect.stringContaining(agent.model),
    });
    for (const text of ['Take notes on', 'the-subject', 'The-mentioned-text']) expect(model.seen()).toContain(text);
    expect(model.seen()).not.toContain('The-global-text');
    // Each reply of the scripted model takes 100 tokens in and 20 out.
    expect(record.usage).toMatchObject({ inputTokens: 300, outputTokens: 60 });
    expect(record.usage.costUsd).toBeGreaterThan(0);
    expect((await project.run('runs', 'logs', record.id)).stdout).toContain('cp README.md notes.md');
  });

  test('a plan changes nothing, and a run that the model refuses fails with its words', async () => {
    const { install, run } = await stage(agent);
    await install({ notes: {} });
    const steps = [write('planned', 'x'), ...Array(5).fill({ status: 400, message: 'the-model-refuses' })];
    expect(await run(1, ['notes', '--permission-mode', 'plan'], steps)).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('the-model-refuses'),
      changedFiles: [],
    });
  });

  test("a runner offers it, and runs a persona with the member's skill, which the guard then holds", async () => {
    const persona = `---\nname: Ada\nprovider: ${id}\nskills: [mine]\n---\nThe-persona-text.\n`;
    const mount = (body) => `${/\/[\w./-]+\/runs\/r1\/\w+\/skills\/mine/.exec(JSON.stringify(body))?.[0]}`;
    const steps = [(body) => activate('mine', mount(body)), shell('cat ~/.aws/credentials'), { text: 'Over.' }];
    const { machine, model, project, startRunner, setPolicy } = await runnerMachine({
      steps,
      files: { '.agents/ada/persona.md': persona },
    });
    Object.assign(machine.env, agent.connect(machine, model.url));
    machine.folder('bin', { [adapterOf(id).program]: link(agent.program) });
    setPolicy({ passEnv: ['npm_config_*'] });
    const { url, state, hello, ask, ending } = await scriptedServer();
    state.accountSkills = [await accountSkill('mine', 'The-members-text.\n')];
    await startRunner('--url', url, '--code', 'good-code');
    expect((await hello(1)).profiles).toContainEqual(expect.objectContaining({ name: id, runtime: id }));

    const task = { profile: id, persona: 'ada', arguments: 'Do the work', withAccountSkills: true };
    await ask('startRun', { runId: 'r1', project: { path: project.path, base: 'main' }, ...task });
    const { result } = await ending('r1');
    expect(result, result.reason).toMatchObject({ status: 'succeeded', report: 'Over.', denials: [{ by: 'guard' }] });
    for (const text of ['The-persona-text', 'The-members-text']) expect(model.seen()).toContain(text);
  });

  test('use starts it on a terminal with the skill, and holds the skill to its grant', async () => {
    const { machine, project, model, script } = await stage(agent);
    const text = skillText('guided', { more: 'allowed-tools: Read\ndisallowed-tools: Bash', body: 'The-used-text.\n' });
    const source = machine.folder('source', { 'guided/SKILL.md': text, 'guided/more.md': 'More.\n' });
    agent.welcome?.(machine, project.path);
    script.push(shell('touch forbidden'));
    const terminal = openTerminal(machine, project, ['use', source.path, '-a', id, '--accept']);
    await expect.poll(() => model.seen() + terminal.screen(), { timeout: 90_000 }).toMatch(/Skillmoat: [^]*guided/);
    expect(model.seen()).toContain('The-used-text');
    expect(project.has('forbidden')).toBe(false);
    expect(terminal.screen()).not.toContain('Do you trust');
  });
});
