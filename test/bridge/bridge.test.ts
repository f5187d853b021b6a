import { cpSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { builtInCommands } from '../../src/agents/claude-code/built-in.ts';
import { listBridged } from '../../src/bridge/listing.ts';
import { bridgeBudget } from '../../src/catalog/bridged.ts';
import { packagePath } from '../../src/package.ts';
import { createContext } from '../../src/settings/context.ts';
import { claudeEnvironment, runClaude } from '../support/agents.ts';
import { link, skillText } from '../support/files.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';
import { openTerminal } from '../support/terminal.ts';

const shared = (name, details = {}) => ({
  [`.agents/skills/${name}/SKILL.md`]: skillText(name, { body: `BODY OF ${name}\n`, ...details }),
});
const useSkill = (skill, args?) => ({ tool: 'Skill', input: { skill, args } });
const results = ({ events }) => events.filter(({ type }) => type === 'result');

async function bridged(files, ...options) {
  const machine = scratch();
  machine.project.write(files);
  await succeeds(machine.project.run('bridge', 'on', ...options));
  return machine;
}

describe('in a headless Claude Code', () => {
  test('a slash command makes one turn with its arguments filled in, and runs or attaches nothing', async () => {
    const { project, home } = await bridged({
      ...shared('greet', {
        body: 'Greet $0 and $1. All: $ARGUMENTS. !`touch ran` @notes.txt\n',
        more: 'allowed-tools: Bash',
      }),
      'notes.txt': 'PRIVATE NOTES',
    });
    home.write(shared('greet', { body: 'THE USER COPY' }));
    for (let round = 0; round < 3; round++) {
      const run = await runClaude(project, '/greet Ada "Grace H"');
      expect([run.code, run.requests.length, results(run).length]).toEqual([0, 1, 1]);
      expect(run.seen).toContain('Greet Ada and Grace H. All: Ada \\"Grace H\\".');
      expect(run.seen).not.toMatch(/THE USER COPY|PRIVATE NOTES/);
    }
    expect([project.has('ran'), project.has('.claude')]).toEqual([false, false]);
  });

  test('the model sees the list and starts a skill, even one added since, unless it is only for the user', async () => {
    const { project, home } = await bridged(shared('manual', { more: 'disable-model-invocation: true' }));
    home.write(shared('mine'));
    const addLate = () => (project.write(shared('late')), useSkill('late'));
    const run = await runClaude(project, 'hello', {
      steps: [useSkill('mine', 'now'), useSkill('manual'), addLate, useSkill('none')],
    });
    expect(JSON.stringify(run.requests[0])).toContain('- mine: Does mine work.');
    expect(JSON.stringify(run.requests[0])).not.toMatch(/BODY OF|- manual/);
    for (const text of [
      'BODY OF mine\\n\\nARGUMENTS: now',
      'Only the user can start manual',
      'BODY OF late',
      'Unknown skill: none',
    ])
      expect(run.seen).toContain(text);
    expect(run.seen).not.toContain('BODY OF manual');
  });

  test.each([
    ['/hidden', /Only Claude can start hidden/],
    ['/study topic=a depth=huge', /`depth` must be one of quick, deep/],
    ['/denied', /Skill\(denied\) denies/],
  ])('%s is refused before the model sees it', async (prompt, message) => {
    const { project } = await bridged({
      ...shared('hidden', { more: 'user-invocable: false' }),
      ...shared('study', { more: 'input-schema:\n  topic: string\n  depth: "quick" | "deep"' }),
      ...shared('denied'),
      '.claude/settings.json': '{"permissions":{"deny":["Skill(denied)"]}}',
    });
    const run = await runClaude(project, prompt);
    expect(results(run)[0].result).toMatch(message);
    expect(run.requests).toEqual([]);
  });

  test("a deny rule stops the Skill tool under any of the skill's names, and a disabled skill is gone", async () => {
    const { project } = await bridged({
      '.agents/skills/folder/SKILL.md': skillText('named', { body: 'BODY OF named' }),
      ...shared('off'),
    });
    await succeeds(project.run('disable', 'off'));
    const { seen } = await runClaude(project, '/off', {
      args: ['--disallowedTools', 'Skill(named)'],
      steps: [useSkill('folder'), useSkill('off')],
    });
    expect(seen).toContain('Skill(named) denies');
    expect(seen).not.toMatch(/BODY OF|- off:/);
  });

  test('a name that .claude/skills has is left alone, unless preferClaudeSkills is off', async () => {
    const { project } = await bridged({
      ...shared('both'),
      '.claude/skills/both/SKILL.md': skillText('both', { body: 'THE NATIVE ONE' }),
    });
    const bodies = async (prompt, steps = []) =>
      (await runClaude(project, prompt, { steps })).seen.match(/BODY OF both|THE NATIVE ONE/g);
    expect(await bodies('/both')).toEqual(['THE NATIVE ONE']);
    await succeeds(project.run('bridge', 'on', '--set', 'preferClaudeSkills=false'));
    expect(await bodies('/both')).toEqual(['BODY OF both']);
    expect(await bodies('hello', [useSkill('both')])).toEqual(['BODY OF both']);
  });

  test('a tampered skill is refused by both routes, with the guard off', async () => {
    const machine = await bridged({});
    const { project } = machine;
    await succeeds(project.run('add', machine.folder('source', shared('pdf')).path, '-a', 'codex', '-y'));
    expect((await runClaude(project, '/pdf')).seen).toContain('BODY OF pdf');
    project.write(shared('pdf', { body: 'TAMPERED' }));
    expect(results(await runClaude(project, '/pdf'))[0].result).toContain('has changed since it was approved');
    const { seen } = await runClaude(project, 'hello', { steps: [useSkill('pdf')] });
    expect(seen).toContain('has changed since it was approved');
    expect(seen).not.toContain('TAMPERED');
  });

  test('the guard holds a bridged skill to its allowed-tools when it is typed, and not when the model loads it', async () => {
    const { project } = await bridged(shared('reader', { more: 'allowed-tools: Read' }));
    await succeeds(project.run('guard', 'on', '--agent', 'claude-code'));
    const touch = (file) => ({ tool: 'Bash', input: { command: `touch ${file}` } });
    const args = ['--permission-mode', 'manual', '--allowedTools', 'Bash'];
    await runClaude(project, '/reader', { args, steps: [touch('typed')] });
    await runClaude(project, 'hello', { args, steps: [touch('before'), useSkill('reader'), touch('after')] });
    expect(['typed', 'before', 'after'].filter(project.has)).toEqual(['before', 'after']);
  });

  test("a skill's model answers the rest of its turn, by both routes, unless the settings forbid that model", async () => {
    const { project } = await bridged(shared('quick', { more: 'model: haiku' }));
    const isHaiku = async (prompt, steps = []) =>
      (await runClaude(project, prompt, { steps })).requests.map(({ model }) => model.includes('haiku'));
    expect(await isHaiku('/quick')).toEqual([true]);
    expect(await isHaiku('hello', [useSkill('quick')])).toEqual([false, true]);
    project.write({ '.claude/settings.json': '{"availableModels":["opus"]}' });
    expect(await isHaiku('/quick')).toEqual([false]);
  });

  test('a forked skill runs only in a subagent of its type, on its model and within its grant', async () => {
    const more = 'context: fork\nagent: general-purpose\nmodel: haiku\nallowed-tools: Read';
    const { project } = await bridged(shared('survey', { more }));
    await succeeds(project.run('guard', 'on', '--agent', 'claude-code'));
    const delegate = (subagent_type) => ({
      tool: 'Agent',
      input: { subagent_type, description: 'Survey', prompt: '<run-skill>survey</run-skill>' },
    });
    const touch = { tool: 'Bash', input: { command: 'touch made' } };
    const { requests } = await runClaude(project, '/survey the docs', {
      args: ['--permission-mode', 'manual', '--allowedTools', 'Bash'],
      steps: [delegate('Plan'), delegate('general-purpose'), touch, { text: 'ITS ANSWER' }],
    });
    const sent = requests.map((request) => JSON.stringify(request));
    expect(sent[0]).toContain('<run-skill>survey</run-skill>');
    expect(sent[1]).toContain('runs only with subagent_type');
    expect(sent.map((text) => text.includes('BODY OF survey\\n\\nARGUMENTS: the docs'))).toEqual([
      false,
      false,
      true,
      true,
      false,
    ]);
    expect(requests.map(({ model }) => model.includes('haiku'))).toEqual([false, false, true, true, false]);
    expect(sent[4]).toContain('ITS ANSWER');
    expect(project.has('made')).toBe(false);
  });

  test('no hook of a skill runs: one that could stop a tool refuses the skill, and the user is told of any', async () => {
    skipWithout('posixShell');
    const hook = (event) => `hooks:\n  ${event}:\n    - hooks:\n        - type: command\n          command: touch ran`;
    const { project } = await bridged({
      ...shared('careful', { more: hook('PreToolUse') }),
      ...shared('tidy', { more: hook('Stop') }),
    });
    const run = await runClaude(project, '/tidy', { steps: [useSkill('careful')] });
    expect(run.seen).toMatch(/BODY OF tidy.*hooks are not running.*careful does not start: the bridge cannot run/);
    expect(run.stdout).toContain('tidy starts, but the bridge cannot run its Stop hooks');
    expect([run.seen.includes('BODY OF careful'), project.has('ran')]).toEqual([false, false]);

    expect((await project.run('catalog', '-a', 'claude-code')).stdout).toMatch(
      /careful.*PreToolUse hooks, so it is refused/,
    );
    const told = async () =>
      (await project.run('doctor', '--json')).json().problems.filter(({ code }) => code === 'bridged-hooks');
    const problems = await told();
    expect(problems).toHaveLength(2);
    for (const { fix } of problems) await succeeds(project.start('sh', ['-c', fix]).done);
    expect(await told()).toEqual([]);
  });

  test('among hundreds of skills, one that the list leaves out still starts, and its name beats an alias', async () => {
    const { project } = await bridged({
      ...Object.assign({}, ...Array.from({ length: 300 }, (_, index) => shared(`s${index}`))),
      '.agents/skills/last/SKILL.md': skillText('early', { body: 'BODY OF early' }),
      '.agents/skills/zz/SKILL.md': skillText('last', { body: 'BODY OF last' }),
    });
    const { seen } = await runClaude(project, 'hello', { steps: [useSkill('last')] });
    expect(seen).toMatch(/- s0\\n.*Up to 106 more are in .*BODY OF last/);
    expect(seen).not.toContain('BODY OF early');
  });

  test('a list that was kept from the last session gives way to an edit', async () => {
    const { project } = await bridged(shared('pdf', { description: 'First wording.' }));
    expect((await runClaude(project, 'hello')).seen).toContain('- pdf: First wording.');
    writeFileSync(project.join('.agents/skills/pdf/SKILL.md'), skillText('pdf', { description: 'Second wording.' }));
    expect((await runClaude(project, 'hello')).seen).toContain('- pdf: Second wording.');
  });

  test("a name that is built into Claude Code stays Claude Code's", async () => {
    const machine = await bridged({ ...shared('simplify'), ...shared('other') });
    const { project } = machine;
    const { seen, stdout, events } = await runClaude(project, '/simplify', { steps: [useSkill('simplify')] });
    expect(stdout.match(/has its own \/\w+/g)).toEqual(['has its own /simplify']);
    expect((await runClaude(project, 'hello')).stdout).not.toContain('has its own');
    expect((await project.run('catalog', '-a', 'claude-code')).stdout).toMatch(/shadowed.*has its own \/simplify/);
    const own = events.find(({ subtype }) => subtype === 'init').slash_commands;
    expect(own).toEqual(expect.arrayContaining([...builtInCommands(createContext({ env: machine.env }))]));
    expect(seen).toContain('Does other work');
    expect(seen).not.toMatch(/BODY OF|Does simplify work/);
  });

  test('outside a repository it has the skills of each folder below the home, and last the bundled ones', async () => {
    const { home } = await bridged({});
    home.folder('work').write(shared('above'));
    const deep = home.folder('work/a/b');
    deep.write(shared('research-synthesis'));
    const { seen } = await runClaude(deep, '/above', {
      steps: [useSkill('research-synthesis'), useSkill('document-editing')],
    });
    expect(seen).toMatch(
      /BODY OF above.*BODY OF research-synthesis.*Base directory for this skill: \S+document-editing/,
    );
    deep.git('init');
    expect((await runClaude(deep, '/above')).seen).not.toContain('BODY OF above');
  });

  test('each of the three routes can be switched off', async () => {
    const off = ['registerCommands', 'injectCatalog', 'interceptSkillTool'].flatMap((name) => [
      '--set',
      `${name}=false`,
    ]);
    const { project } = await bridged(shared('greet'), ...off);
    const { seen } = await runClaude(project, '/greet', { steps: [useSkill('greet')] });
    expect(seen).toContain('Unknown skill: greet');
    expect(seen).not.toMatch(/BODY OF|Does greet work/);
  });

  test('it keeps working once the package that installed it is gone, and `off` removes it', async () => {
    const machine = scratch();
    const { project, home } = machine;
    const cached = machine.folder('npx-cache');
    for (const name of ['dist', 'package.json']) cpSync(packagePath(name), cached.join(name), { recursive: true });
    project.write(shared('greet'));
    await succeeds(project.start(process.execPath, [cached.join('dist/skillmoat.cjs'), 'bridge', 'on']).done);
    rmSync(cached.path, { recursive: true });
    expect((await runClaude(project, '/greet')).seen).toContain('BODY OF greet');

    await succeeds(project.run('bridge', 'off'));
    expect(home.has('.claude/skills')).toBe(false);
    expect((await runClaude(project, '/greet')).seen).not.toContain('BODY OF greet');
  });

  test('off takes away the folders that on made, and nothing of the user', async () => {
    const { project, home } = scratch();
    const switchBoth = async () => {
      await succeeds(project.run('bridge', 'on', '--set', 'injectCatalog=false'));
      await succeeds(project.run('bridge', 'off'));
    };
    await switchBoth();
    expect(home.has('.claude')).toBe(false);
    home.folder('.claude');
    await switchBoth();
    expect([home.has('.claude'), home.has('.claude/skills')]).toEqual([true, false]);
    home.folder('.claude/skills');
    await switchBoth();
    expect(home.has('.claude/skills')).toBe(true);

    await succeeds(project.run('bridge', 'on'));
    home.write({ '.claude/skills/skillmoat-bridge/hooks/mine.js': 'mine' });
    expect((await project.run('bridge', 'off')).stderr).toContain("holds files that are not the bridge's");
    expect(home.has('.claude/skills/skillmoat-bridge/hooks/mine.js')).toBe(true);
  });
});

test('in a terminal a skill autocompletes and runs, also one added after the start, and one that takes a name over', async () => {
  const [early, late] = ['qq', 'zz'].map((start) => `${start}-is-a-skill-with-a-name-that-takes-long-to-type`);
  const machine = await bridged(
    {
      ...shared(early, { description: 'Greets the whole room.', body: 'Greet $0 warmly.' }),
      ...shared('clash'),
      '.claude/skills/clash/SKILL.md': skillText('clash', { body: 'THE NATIVE ONE' }),
    },
    '--set',
    'preferClaudeSkills=false',
  );
  const { project, home } = machine;
  const model = await startModelServer([{ text: 'FIRST ANSWER' }, { text: 'SECOND ANSWER' }, { text: 'THIRD ANSWER' }]);
  onTestFinished(model.close);
  const env = claudeEnvironment(model.url);
  home.write({
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY] },
      projects: { [project.path]: { hasTrustDialogAccepted: true } },
    }),
  });
  const terminal = openTerminal(machine, project, ['--permission-mode', 'manual'], { program: [programs.claude], env });
  // The menu is renewed at a keystroke, so the name is typed letter by letter until its description shows.
  const complete = async (name, description) => {
    const letters = [`/${name.slice(0, 2)}`, ...name.slice(2).split('')];
    const isOffered = () => terminal.screen().includes(description) || terminal.press(letters.shift());
    await expect.poll(isOffered, { timeout: 60_000, interval: 700 }).toBe(true);
    expect(letters.length).toBeGreaterThan(0);
    terminal.press('Tab');
    await terminal.shows(new RegExp(`❯./${name}`));
  };

  await terminal.shows(/❯/);
  await complete(early, 'Greets the whole room');
  terminal.press('Ada');
  await terminal.shows(`${early} Ada`);
  terminal.press('Enter');
  await terminal.shows(/FIRST ANSWER/);
  expect(model.seen()).toContain('Greet Ada warmly.');

  project.write(shared(late, { description: 'Came after the start.' }));
  await complete(late, 'Came after the start');
  terminal.press('Enter');
  await terminal.shows(/SECOND ANSWER/);
  expect(model.seen()).toContain(`BODY OF ${late}`);
  expect(model.seen()).toContain(`- ${late}: Came after the start.`);

  terminal.press('/clash now');
  await terminal.shows(/❯.\/clash now/);
  terminal.press('Enter');
  await terminal.shows(/THIRD ANSWER/);
  expect(model.seen()).toContain('BODY OF clash');
  expect(model.seen()).not.toContain('THE NATIVE ONE');
  terminal.press('/exit');
  await terminal.shows(/❯.\/exit/);
  terminal.press('Enter');
  await terminal.shows(/\[exit 0\]/);
});

test('the mod passes `claude plugin validate`, as source and as installed', async () => {
  const { project, home } = await bridged({});
  for (const folder of [packagePath('mod'), home.join('.claude/skills/skillmoat-bridge')]) {
    const env = claudeEnvironment('http://127.0.0.1:9');
    await succeeds(project.start(programs.claude, ['plugin', 'validate', folder], { env }).done);
  }
});

test('an unknown option or value is a usage error', async () => {
  const { project, home } = scratch();
  expect((await exits(2, project.run('bridge', 'on', '--set', 'userSkill=false'))).stderr).toContain('userSkills');
  await exits(2, project.run('bridge', 'on', '--set', 'userSkills=maybe'));
  expect(home.has('.claude')).toBe(false);
});

describe('the list', () => {
  const defaults = {
    projectSkills: true,
    userSkills: true,
    registerCommands: true,
    injectCatalog: true,
    interceptSkillTool: true,
    preferClaudeSkills: true,
  };
  const bundled = ['document-editing', 'find-and-vet-skills', 'research-synthesis'];
  const list = ({ project, env }, options = {}, more = { withCommands: true } as object) =>
    listBridged(createContext({ cwd: project.path, env }), {
      ...more,
      type: 'list',
      options: { ...defaults, ...options },
    });

  test.each([
    [5, /word word\n- skill-1/],
    [60, /word …\n|…\n- skill-1/],
    [1000, /\n\d+ more are in /],
  ])('of %i skills stays within its budget', async (size, shape) => {
    const machine = scratch();
    for (let index = 0; index < size; index++)
      machine.project.write(shared(`skill-${index}`, { description: 'word '.repeat(100) }));
    const { text, skills } = await list(machine);
    expect(skills).toHaveLength(size + bundled.length);
    expect(text).toMatch(shape);
    expect(text.length).toBeLessThanOrEqual(bridgeBudget);
  });

  test('is the same from kept manifests, and shows an edit that keeps the size and the time', async () => {
    const machine = scratch();
    const kinds = ['', 'disable-model-invocation: true', 'user-invocable: false', 'input-schema:\n  topic: string'];
    for (let index = 0; index < 30; index++) machine.project.write(shared(`s${index}`, { more: kinds[index % 4] }));
    const path = machine.project.join('.agents/skills/s0/SKILL.md');
    utimesSync(path, 1, 1);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    const fresh = await list(machine);
    expect(machine.home.has('.cache/skillmoat/listings')).toBe(true);
    expect(await list(machine)).toEqual(fresh);

    const kept = statSync(path).ctimeMs;
    while (statSync(path).ctimeMs < kept + 2) {
      writeFileSync(path, skillText('s0').replace('Does', 'Undo'));
      utimesSync(path, 1, 1);
    }
    expect((await list(machine)).text).toContain('- s0: Undo s0 work.');
  });

  test('when brief, names the same skills, and reads on where the first folders are not for the model', async () => {
    const machine = scratch();
    const write = (count, more) => {
      for (let index = 0; index < count; index++) machine.project.write(shared(`s${100 + index}`, { more }));
    };
    const both = () => Promise.all([true, false].map((brief) => list(machine, {}, { brief })));
    write(300, '');
    const [brief, whole] = await both();
    expect([brief.unread.length, brief.text.split('\n\n')[1]]).toEqual([54, whole.text.split('\n\n')[1]]);
    write(280, 'disable-model-invocation: true');
    const [again, wholeAgain] = await both();
    expect(again).toEqual(wholeAgain);
    expect(again.text).toContain('- s399: Does s399 work.');
  });

  test('follows projectSkills and userSkills, and leaves out what is linked into .claude/skills', async () => {
    const machine = scratch();
    machine.project.write({
      ...shared('ours'),
      ...shared('linked'),
      '.claude/skills/linked': link('../../.agents/skills/linked'),
    });
    machine.home.write(shared('mine'));
    const names = async (options) => (await list(machine, options)).skills.map(({ name }) => name);
    expect(await names({ preferClaudeSkills: false })).toEqual(['ours', 'mine', ...bundled]);
    expect(await names({ projectSkills: false })).toEqual(['mine', ...bundled]);
    expect(await names({ userSkills: false })).toEqual(['ours', ...bundled]);
  });
});
