import fc from 'fast-check';
import { expect, test } from 'vitest';
import { similarDescriptions } from '../../src/doctor/similar-descriptions.ts';
import { doctor } from '../../src/index.ts';
import { link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

const descriptions = {
  pdf: 'Fills in forms.',
  charts: 'Draws data as pictures.',
  notes: 'Takes minutes of a meeting.',
};

async function installed() {
  const machine = scratch();
  machine.home.write({ '.claude/.keep': '', '.codex/.keep': '' });
  machine.github(
    'acme/skills',
    Object.fromEntries(
      Object.entries(descriptions).map(([name, description]) => [`${name}/SKILL.md`, skillText(name, { description })]),
    ),
  );
  await succeeds(machine.project.run('add', 'acme/skills', '-a', 'claude-code', 'codex', '-y'));
  return machine;
}

/** Without the notes on this machine's own programs. */
async function diagnosis(folder, ...args) {
  const result = (await succeeds(folder.run('doctor', '--json', ...args))).json();
  const problems = result.problems.filter(({ code }) => !['missing-program', 'no-sandbox', 'guard-off'].includes(code));
  return { ...result, problems, codes: problems.map(({ code }) => code).sort() };
}

test('a sound project has no problems, and each agent is shown with its cost and guard', async () => {
  const { project } = await installed();
  await succeeds(project.run('guard', 'on', '--agent', 'claude-code'));
  const { problems, agents } = await diagnosis(project);
  expect(problems).toEqual([]);
  expect(agents).toMatchObject([
    { id: 'claude-code', skills: ['charts', 'notes', 'pdf'], budget: 7500, guard: 'on' },
    { id: 'codex', skills: ['charts', 'notes', 'pdf'], guard: 'off' },
  ]);
  project.write({ '.claude/settings.json': '{"disableAllHooks":true}' });
  expect((await diagnosis(project)).codes).toEqual(['guard-not-in-force']);
});

test('an agent that is not here is no problem, though `guard on` prepared it', async () => {
  const { project } = scratch();
  expect((await succeeds(project.run('guard', 'on'))).stdout).toContain('Codex has not trusted');
  expect((await diagnosis(project)).codes).toEqual([]);
});

test('it finds each kind of fault, changes nothing, and --fix mends only what is safe', async () => {
  const { project, home } = await installed();
  project.write({
    '.agents/skills/pdf/SKILL.md': skillText('pdf', { description: descriptions.pdf, body: 'My edit.' }),
    '.agents/skills/charts': null,
    '.agents/skills/marked/SKILL.md': `\ufeff${skillText('marked', { description: 'Has a mark.' })}`,
    '.claude/skills/minutes/SKILL.md': skillText('minutes', { description: 'Takes minutes of a long meeting.' }),
    '.claude/skills/dead': link('../../.agents/skills/dead'),
    '.claude/skills/unmounted': link('/no/such/disk'),
  });
  home.write({ '.claude/skills/pdf/SKILL.md': skillText('pdf', { description: 'My own.' }) });
  const tree = project.tree();
  const lasting = ['broken-link', 'modified', 'rejected', 'shadowed', 'similar-descriptions', 'unbridged'];

  expect((await diagnosis(project)).codes).toEqual([...lasting, 'broken-link', 'missing', 'unscanned'].sort());
  const { stdout } = await succeeds(project.run('doctor'));
  expect(stdout).toMatch(
    /marked does not load: .*byte-order mark \(Codex\)\n +fix: skillmoat validate \.agents\/skills\/marked/,
  );
  expect(stdout).toContain('.claude/skills/pdf is shadowed by ~/.claude/skills/pdf');
  expect(stdout.split('\n').length).toBeLessThan(40);
  expect(project.tree()).toEqual(tree);

  const after = await diagnosis(project, '--fix');
  expect(after.fixed.map(({ code }) => code).sort()).toEqual(['broken-link', 'missing', 'unscanned']);
  expect(after.codes).toEqual(lasting);
  delete tree['.claude/skills/dead'];
  expect(project.tree()).toEqual({
    ...tree,
    '.agents/skills/charts/SKILL.md': skillText('charts', { description: descriptions.charts }),
  });
});

test('an edit is named, and is only a note once the suggested command has approved it', async () => {
  const { project } = await installed();
  project.write({ '.agents/skills/pdf/SKILL.md': skillText('pdf', { description: 'Signs forms.' }) });
  expect((await diagnosis(project)).problems).toMatchObject([{ code: 'modified', level: 'error' }]);
  expect((await succeeds(project.run('grant', 'pdf', '--current'))).stderr).toMatch(/changed +SKILL\.md/);
  expect((await diagnosis(project)).problems).toMatchObject([{ code: 'modified', level: 'note' }]);
});

test('a scan clears "unscanned", and what it found is shown from then on', async () => {
  const { project } = await installed();
  project.write({ '.claude/skills/mine/SKILL.md': skillText('mine', { more: 'allowed-tools: Bash' }) });
  expect((await diagnosis(project)).problems).toMatchObject([{ code: 'unscanned', fix: 'skillmoat scan' }]);
  await exits(3, project.run('scan'));
  expect((await diagnosis(project)).problems).toMatchObject([
    { code: 'findings', message: expect.stringContaining('unrestricted-shell') },
  ]);
});

test('an unpinned entry, a broken lock and an overfull list are reported', async () => {
  const { project } = await installed();
  const lock = project.readJson('skills-lock.json');
  const { source, sourceType, computedHash } = lock.skills.pdf;
  project.write({
    'skills-lock.json': JSON.stringify({
      ...lock,
      skills: { ...lock.skills, pdf: { source, sourceType, computedHash } },
    }),
  });
  expect((await diagnosis(project)).problems).toMatchObject([{ code: 'unpinned', fix: 'skillmoat install' }]);
  project.write({ 'skills-lock.json': '{', '.claude/settings.json': '{"skillListingBudgetFraction":0.00001}' });
  expect((await diagnosis(project, '--fix')).codes).toEqual(['invalid-lock', 'over-budget']);
  expect(project.read('skills-lock.json')).toBe('{');
});

test('--fix renews a bridge whose files are gone, and the catalog then counts its skills', async () => {
  const { project, home } = scratch();
  project.write({ '.agents/skills/pdf/SKILL.md': skillText('pdf') });
  await succeeds(project.run('bridge', 'on'));
  home.write({ '.local/share/skillmoat': null });
  expect(await diagnosis(project)).toMatchObject({ bridge: 'broken', agents: [{ skills: [] }] });
  expect(await diagnosis(project, '--fix')).toMatchObject({
    bridge: 'on',
    agents: [{ skills: ['pdf', 'document-editing', 'find-and-vet-skills', 'research-synthesis'] }],
    problems: [],
  });
});

test("the library's fix renews the bridge too", async () => {
  const { project, home, env } = scratch();
  home.write({ '.claude/skills/skillmoat-bridge/.claude-plugin/plugin.json': '{}' });
  expect(await doctor({ cwd: project.path, env, fix: true })).toMatchObject({ bridge: 'on' });
});

test('a broken policy is one problem, and the rest is still examined', async () => {
  const { project } = await installed();
  project.write({ 'skillmoat.json': '{', '.agents/skills/bad/SKILL.md': 'No frontmatter' });
  expect((await diagnosis(project)).codes).toEqual(['invalid-settings', 'rejected']);
});

test('a missing program is named with the command that installs it', async () => {
  const machine = scratch();
  const { stdout } = await succeeds(machine.project.runWith({ env: { PATH: machine.folder('bin').path } }, 'doctor'));
  expect(stdout).toMatch(/needs git, which is not on PATH\n +fix: .* install git/);
});

test('two descriptions are grouped exactly when they share three quarters of their words', () => {
  const words = fc.uniqueArray(fc.nat(9), { minLength: 1 });
  fc.assert(
    fc.property(words, words, (a, b) => {
      const shared = a.filter((word) => b.includes(word)).length;
      const groups = similarDescriptions([a, b].map((each) => ({ description: each.join(' ') })));
      expect(groups.length).toBe(shared / (a.length + b.length - shared) >= 0.75 ? 1 : 0);
    }),
    { numRuns: 2000 },
  );
});
