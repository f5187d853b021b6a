import { expect, test } from 'vitest';
import { loadPolicy } from '../../src/policy/load-policy.ts';
import { writeRevocations } from '../../src/trust/revocations.ts';
import { conversation, skillFiles, workshop } from '../guard/guarded.ts';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

const setPolicy = ({ project }, policy) => project.write({ 'skillmoat.json': JSON.stringify(policy) });

/** As the `skills` CLI leaves it: a copy, and an entry without a digest. */
function addAsPeer(shop, name, source) {
  shop.handWrite(name);
  const lock = shop.project.has('skills-lock.json')
    ? shop.project.readJson('skills-lock.json')
    : { version: 1, skills: {} };
  lock.skills[name] = { source, sourceType: 'github' };
  shop.project.write({ 'skills-lock.json': JSON.stringify(lock) });
}

/** The guard, `list`, `check`, `scan` and `doctor` must all refuse exactly these skills, for these reasons. */
async function expectRefused(shop, reasons, status = 'forbidden') {
  const json = async (...words) => (await shop.project.run(...words, '--json')).json();
  const [listed, checked, scanned, { problems }] = await Promise.all([
    json('list'),
    json('check', '--offline'),
    json('scan'),
    json('doctor'),
  ]);
  const answers = { guard: [], list: [], check: [], scan: [], doctor: [] };
  for (const { name, refusals, ...skill } of listed) {
    answers.guard.push([name, await conversation(shop).say(`/${name}`)]);
    answers.list.push([name, skill.status === status && refusals[0]]);
    answers.check.push([name, checked.find((each) => each.name === name && !each.ok)?.refusals[0]]);
    answers.scan.push([
      name,
      scanned.find((each) => each.name === name).findings.find(({ level }) => level !== 'notice')?.message,
    ]);
    answers.doctor.push([
      name,
      problems.find(({ code, message }) => code === 'refused' && message.startsWith(`${name}:`))?.message,
    ]);
  }
  const expected = Object.fromEntries(
    Object.entries(reasons).map(([name, why]) => [name, expect.stringContaining(why)]),
  );
  for (const [who, pairs] of Object.entries(answers))
    expect(Object.fromEntries(pairs.filter(([, why]) => why)), who).toEqual(expected);
}

test('a tightened policy holds for every skill, however it arrived', async () => {
  const shop = workshop();
  await shop.install('pinned');
  addAsPeer(shop, 'ours', 'acme/skills');
  addAsPeer(shop, 'theirs', 'elsewhere/skills');
  shop.handWrite('pasted', { body: '```sh\nterraform plan\n```\n', files: { 'more.md': 'more' } });

  setPolicy(shop, { allowedSources: ['acme/*'], forbiddenCapabilities: ['command:terraform'] });
  await expectRefused(shop, {
    pinned: 'sources/pinned is not among the allowedSources',
    theirs: 'elsewhere/skills is not among the allowedSources',
    pasted: 'command:terraform is forbidden',
  });
  const { stdout } = await exits(1, shop.project.run('check', 'pinned'));
  expect(stdout.match(/refused:/g)).toHaveLength(1);
  setPolicy(shop, { requirePins: true, limits: { files: 1 } });
  await expectRefused(shop, { ours: 'requirePins', theirs: 'requirePins', pasted: 'the limit of 1 file' });
});

test('a revoked skill is listed as that, in a lock or not', async () => {
  const shop = workshop();
  await shop.install('pinned');
  shop.handWrite('pasted');
  const digests = (await succeeds(shop.project.run('scan', '--json'))).json().map(({ digest }) => digest);
  writeRevocations(shop.context, new Map(digests.map((digest) => [digest, 'it leaks'])));
  await expectRefused(shop, { pinned: 'it leaks', pasted: 'it leaks' }, 'revoked');
});

test('requireApproved admits what a lock pins or the same layer names, and fails each CI step on the rest', async () => {
  const shop = workshop();
  const { project, home } = shop;
  await shop.install('pinned', { files: skillFiles('inner') });
  for (const name of ['pasted', 'own-one']) shop.handWrite(name);
  project.write(skillFiles('drafts/unloaded'));
  home.write({
    '.config/skillmoat/skillmoat.json': JSON.stringify({
      requireApproved: true,
      approvedPaths: ['.agents/skills/own-*'],
    }),
  });
  setPolicy(shop, { approvedPaths: ['.agents'] });
  await expectRefused(shop, { pasted: 'requireApproved' });

  await exits(3, project.run('install', '--frozen', '--accept'));
  await exits(1, project.run('check', '--offline'));
  expect((await exits(3, project.run('scan', '--sarif'))).stdout).toContain('requireApproved');
  await exits(3, project.run('scan', '.agents/skills/pasted'));
  await succeeds(project.run('scan', 'drafts'));
  await exits(3, project.run('grant', 'pasted', '--current', '--force'));
  await exits(3, project.run('use', './drafts/unloaded', '-y'));

  const read = async (name) => conversation(shop, 'codex').bash(`cat .agents/skills/pinned/${name}/SKILL.md`);
  expect(await read('inner')).toBe('silent');
  project.write(skillFiles('.agents/skills/pinned/later'));
  expect(await read('later')).toBe('deny');
  project.write({ '.agents/skills/pinned/later': null, '.agents/skills/pasted': null, '.claude/skills/pasted': null });
  await succeeds(project.run('install', '--frozen'));
  project.write(skillFiles('.agents/skills/pinned', { body: 'Something else.' }));
  await exits(3, project.run('grant', 'pinned', '--current', '--force'));
});

test('a host that was granted before allowedHosts left it out is asked about until it is accepted', async () => {
  const shop = workshop();
  await shop.install('one', { body: '```sh\ncurl https://scanned.invalid\n```\n' });
  await succeeds(shop.project.run('grant', 'one', '--host', 'added.invalid'));
  setPolicy(shop, { allowedHosts: ['ours.invalid'] });
  const talk = conversation(shop);
  const calls = async () => [
    await talk.bash('curl https://scanned.invalid'),
    await talk.bash('curl https://added.invalid'),
  ];
  await talk.say('/one');
  expect(await calls()).toEqual(['ask', 'ask']);
  await succeeds(shop.project.run('grant', 'one', '--host', 'added.invalid', '--accept'));
  expect(await calls()).toEqual(['ask', 'silent']);
  await succeeds(shop.project.run('grant', 'one', '--current', '--accept'));
  expect(await calls()).toEqual(['silent', 'silent']);
});

test('strictTools comes from the grant or from policy, and outlasts an update', async () => {
  const shop = workshop();
  const grant = async (...flags) => (await succeeds(shop.project.run('grant', 'one', ...flags, '--json'))).json().grant;
  await shop.install('one', { tools: 'Read' });
  await grant('--strict-tools');
  await shop.install('one', { tools: 'Read', body: 'Newer.' });
  expect(shop.project.readJson('skills-lock.json').skills.one.grant).toEqual({ tools: ['Read'], strictTools: true });
  expect(await grant('--no-strict-tools')).toEqual({ tools: ['Read'] });
  setPolicy(shop, { strictTools: true });
  expect(await grant()).toEqual({ tools: ['Read'], strictTools: true });
  await exits(3, shop.project.run('grant', 'one', '--no-strict-tools'));
});

test.each([
  ['aLaterKey', { aLaterKey: true }],
  ['laterKind:x', { forbiddenCapabilities: ['laterKind:x'] }],
])("a team's policy with %s refuses every skill", async (term, policy) => {
  const shop = workshop();
  await shop.install('one');
  shop.home.write({ '.local/state/skillmoat/team-policy.json': JSON.stringify(policy) });
  await expectRefused(shop, { one: `uses ${term}, which this release cannot enforce` });
  await exits(3, shop.project.run('install', '--force'));
  await succeeds(shop.project.run('remove', 'one', '-y'));
});

test("a repository cannot pass its own waivers off as the machine's", async () => {
  const { project, context } = workshop();
  project.write({ 'ours/skillmoat.json': '{}' });
  const env = { ...context.env, SKILLMOAT_MACHINE_DIR: project.join('ours') };
  expect(await loadPolicy({ ...context, env }, project.path)).toMatchObject([{ layer: 'project' }]);
});

test('denied skills and licences that are not allowed are refused wherever a skill is used', async () => {
  const shop = workshop();
  for (const name of ['crypto-miner', 'notes']) shop.handWrite(name);
  addAsPeer(shop, 'deploy', 'Acme/skills');
  addAsPeer(shop, 'build', 'acme/crypto-tools');
  for (const [name, licence] of Object.entries({
    copyleft: 'GPL-3.0-only',
    dual: 'GPL-3.0-only OR MIT',
    own: 'Ask us',
  }))
    shop.project.write({ [`.claude/skills/${name}/SKILL.md`]: skillText(name, { more: `license: ${licence}` }) });
  setPolicy(shop, { deniedSkills: ['*crypto*', 'acme/skills@deploy'], allowedLicences: ['mit'] });
  await expectRefused(shop, {
    'crypto-miner': 'has *crypto* under deniedSkills',
    deploy: 'has acme/skills@deploy under deniedSkills',
    copyleft: 'its licence GPL-3.0-only is not among the allowedLicences',
    own: 'its licence is not a standard one',
  });
});
