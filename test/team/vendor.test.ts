import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { authorityIn } from '../signatures/authority.ts';
import { executable, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skillArchive } from '../support/server.ts';
import { startSite } from '../support/site.ts';
import { setPolicy, sharedTeam, teammate } from './teammate.ts';

const team = sharedTeam();
const page = (name, version?) => team.admin.api.getSkill({ params: { name }, query: { version } });
const approve = (name, version = 1) => team.admin.api.approveSkill({ params: { name, version }, body: {} });
const statuses = ({ json }) => Object.fromEntries(json().map(({ name, status }) => [name, status]));
const needing = (name, needed) => skillText(name, { body: `First run \`../${needed}/scripts/go.sh\`.\n` });
const script = (line) => executable(`#!/bin/sh\n${line}\n`);

test('a skill is copied with what it needs, and installs where only the team can be reached', async () => {
  const [ada, bob] = [await teammate(team), await teammate(team)];
  await setPolicy(team, { allowedSources: ['team:*'], allowedUpstreams: ['acme/*'] });
  const source = ada.machine.github('acme/office', {
    'skills/forms/SKILL.md': needing('forms', 'pdf'),
    'skills/pdf/SKILL.md': skillText('pdf', { body: 'Read `../../shared/style.md` first.\n' }),
    'skills/pdf/scripts/go.sh': script('echo go'),
    'skills/slides/SKILL.md': skillText('slides'),
    'shared/style.md': 'Be brief.\n',
  });
  const commit = source.git('rev-parse', 'HEAD');
  await exits(3, ada.project.run('add', 'acme/office@forms', '-y'));
  expect((await exits(2, ada.project.run('publish', 'acme/office@forms', '--team'))).stderr).toContain(
    'needed by forms',
  );
  const published = await succeeds(ada.project.run('publish', 'acme/office@forms', '--team', '-y', '--json'));
  expect(statuses(published)).toEqual({ forms: 'submitted', pdf: 'submitted' });
  expect(await page('forms')).toMatchObject({
    upstream: { source: 'acme/office', sourceType: 'github', commit, skillPath: 'skills/forms/SKILL.md' },
    needs: [{ name: 'pdf', currentVersion: null }],
  });

  await approve('forms');
  expect((await succeeds(bob.project.run('add', 'team:forms', '-y'))).stderr).toMatch(/needs the skill pdf.*waits/);
  await approve('pdf');
  await succeeds(bob.project.run('update', '--accept'));
  expect(bob.project.readJson('skills-lock.json').skills).toMatchObject({
    forms: { needs: ['pdf'] },
    pdf: { source: 'team:pdf', dependency: true },
  });
  await succeeds(bob.project.run('check'));

  await succeeds(ada.project.run('add', 'team:forms', '-y'));
  const { components } = JSON.parse((await succeeds(ada.project.run('sbom'))).stdout);
  expect(components.find(({ name }) => name === 'forms').pedigree.ancestors).toMatchObject([{ name: 'acme/office' }]);
  expect(ada.project.has('.agents/skills/forms/../pdf/scripts/go.sh')).toBe(true);
  const [, style] = /`(.*style\.md)`/.exec(ada.project.read('.agents/skills/pdf/SKILL.md'))!;
  expect(ada.project.read(`.agents/skills/pdf/${style}`)).toBe('Be brief.\n');

  const all = await succeeds(ada.project.run('publish', 'acme/office', '--team', '-y', '--json'));
  expect(statuses(all)).toEqual({ forms: 'unchanged', pdf: 'unchanged', slides: 'submitted' });
});

test('doctor names a needed skill that waited for review at the install, and check offers it once it is approved', async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, {});
  machine.github('acme/pair', {
    'skills/outline/SKILL.md': skillText('outline', { body: 'Use the `polish` skill afterwards.\n' }),
    'skills/polish/SKILL.md': skillText('polish'),
  });
  await succeeds(project.run('publish', 'acme/pair@outline', '--team', '-y'));
  await approve('outline');
  await succeeds(project.run('add', 'team:outline', '-a', 'codex', '-y'));
  const unmet = async () =>
    (await project.run('doctor', '--json')).json().problems.filter(({ code }) => code === 'unmet-need');
  expect(await unmet()).toMatchObject([{ message: 'outline: it needs the skill polish' }]);
  await succeeds(project.run('check'));

  await approve('polish');
  expect((await exits(1, project.run('check'))).stdout).toContain('update available');
  await succeeds(project.run('update', '--accept'));
  expect([await unmet(), project.has('.agents/skills/polish')]).toEqual([[], true]);
  await succeeds(project.run('check'));
});

test("one bad skill stops only those that need it, and a need never replaces the team's own skill", async () => {
  const { machine, project } = await teammate(team);
  Object.assign(machine.env, team.admin.env);
  await team.publish('base');
  machine.github('acme/mixed', {
    'skills/leaky/SKILL.md': skillText('leaky'),
    'skills/leaky/scripts/go.sh': script(`echo npm_${'madeUp012'.repeat(4)}`),
    'skills/leaning/SKILL.md': needing('leaning', 'leaky'),
    'skills/fine/SKILL.md': needing('fine', 'base'),
    'skills/base/SKILL.md': skillText('base'),
    'skills/base/scripts/go.sh': script('echo go'),
  });
  const outcome = await exits(3, project.run('publish', 'acme/mixed', '-s', 'leaning', 'fine', '-y', '--json'));
  expect(statuses(outcome)).toEqual({ leaning: 'skipped', leaky: 'refused', fine: 'submitted', base: 'kept' });
  expect((await team.admin.api.listSkillVersions({ params: { name: 'base' } })).items).toHaveLength(1);

  project.write({ 'skills/mine/SKILL.md': skillText('mine') });
  expect((await exits(1, project.run('publish', 'skills/mien', '-y'))).stderr).toContain('does not exist');
  await succeeds(project.run('publish', 'skills', '--skill', '*', '-y'));
  expect((await page('mine')).upstream).toBeNull();
});

test("upstream's changes reach the queue once, with what they can newly do", async () => {
  const { machine, project } = await teammate(team);
  const names = ['charts', 'tagged', 'sited'];
  const follow = (...words) => project.run('publish', '--upstream', '-y', ...words, '--skill', ...names);
  const source = machine.github('acme/live', {
    'skills/charts/SKILL.md': skillText('charts'),
    'skills/tagged/SKILL.md': skillText('tagged'),
  });
  source.git('tag', 'v1');
  const site = await startSite({ '/SKILL.md': skillText('sited') });
  for (const spelling of ['acme/live@charts', 'acme/live#v1@tagged', `${site.url}/SKILL.md`])
    await succeeds(project.run('publish', spelling, '-y'));
  expect((await exits(1, follow())).stderr).toContain('no approved charts');
  for (const name of names) await approve(name);
  source.commit({ 'README.md': 'Unrelated.' });
  expect((await succeeds(follow())).stdout).toBe('3 skills: 3 unchanged.\n');

  const commit = source.commit({
    'skills/charts/SKILL.md': needing('charts', 'axes'),
    'skills/charts/fetch.sh': script('curl https://data.example.invalid/points'),
    'skills/axes/SKILL.md': skillText('axes'),
    'skills/axes/scripts/go.sh': script('echo go'),
    'skills/tagged/more.md': 'More.',
  });
  source.git('tag', 'v2');
  site.pages['/SKILL.md'] = skillText('sited', { body: 'Mended.' });
  expect((await succeeds(follow('--dry-run'))).stdout).toMatch(/would submit +charts[^]*\+ .*data\.example\.invalid/);
  const sent = statuses(await succeeds(follow('--json')));
  expect(sent).toEqual({ charts: 'submitted', axes: 'submitted', tagged: 'submitted', sited: 'submitted' });
  expect(await page('tagged', 2)).toMatchObject({ status: 'pending', upstream: { ref: 'v2', commit } });

  await team.admin.api.rejectSkill({ params: { name: 'charts', version: 2 }, body: { reason: 'No hosts' } });
  expect((await succeeds(follow())).stdout).toMatch(/version 2, which is rejected[^]*3 unchanged/);
});

test('an installed skill keeps its source in the account and the directory, and an edit is not overwritten', async () => {
  const { machine, project, api } = await teammate(team);
  const source = machine.github('acme/notes', { 'skills/memo/SKILL.md': skillText('memo') });
  await succeeds(project.run('add', 'acme/notes', '-y'));
  await api.pushAccountSkill({ params: { name: 'memo' }, body: skillText('memo') });
  await succeeds(project.run('account', 'sync', '-y'));
  expect((await api.listAccountSkills()).items).toMatchObject([{ version: 1, upstream: { source: 'acme/notes' } }]);
  expect((await succeeds(project.run('account', 'sync', '-y'))).stdout).toContain('1 unchanged');

  project.write({ '.agents/skills/memo/ours.md': 'Ours.' });
  await succeeds(project.run('publish', '.agents/skills/memo', '-y'));
  await approve('memo');
  expect((await page('memo')).upstream).toMatchObject({ source: 'acme/notes', edited: true });
  source.commit({ 'skills/memo/theirs.md': 'Theirs.' });
  expect((await exits(1, project.run('publish', '--upstream', '-s', 'memo', '-y'))).stdout).toContain('was edited');
});

test('a claim is checked for its shape, loses its password, and leads to no repository on disk', async () => {
  const { machine, project, api } = await teammate(team);
  const submit = async (name, query) => api.submitSkill({ params: { name }, query, body: await skillArchive(name) });
  const claim = (source) => ({ upstream: JSON.stringify({ source, sourceType: 'git' }) });
  for (const query of [{ upstream: '{' }, { upstream: '{"source":"/a","sourceType":"local"}' }, { needs: '../up' }])
    await expect(submit('odd', query)).rejects.toMatchObject({ code: 'invalid_request' });
  const { upstream } = await submit('odd', claim('https://me:hunter2@git.example.invalid/a.git'));
  expect(upstream!.source).not.toContain('hunter2');

  const { url } = machine.repository('own', { 'SKILL.md': skillText('local', { body: 'Private.' }) });
  await submit('local', claim(url));
  await approve('local');
  expect((await succeeds(project.run('publish', '--upstream', '-s', 'local', '-y'))).stdout).toContain('not followed');
});

test('a signer is recorded, and a signature that no longer fits the copy stays behind', async () => {
  const { machine, project } = await teammate(team);
  const keys = authorityIn(machine.home.join('keys'));
  keys.key('acme');
  const source = machine.github('acme/signed', {
    'skills/whole/SKILL.md': skillText('whole'),
    'skills/grown/SKILL.md': skillText('grown', { body: 'Read `../../shared/style.md` first.\n' }),
    'shared/style.md': 'Be brief.\n',
  });
  await succeeds(source.run('sign', 'skills/whole', 'skills/grown', '--key', keys.path('acme.key')));
  source.commit();
  await succeeds(project.run('publish', 'acme/signed', '-y'));
  for (const name of ['whole', 'grown']) {
    const { upstream, report } = await page(name);
    expect(upstream!.signature).toEqual({ status: 'untrusted', signer: expect.stringContaining('sha256:') });
    expect(report.files.some(({ path }) => path === 'skill.oms.sig')).toBe(name === 'whole');
    await approve(name);
    await succeeds(project.run('add', `team:${name}`, '-y'));
  }
  source.commit({ 'skills/whole/skill.oms.sig': null });
  const { stdout } = await succeeds(project.run('publish', 'acme/signed@whole', '--dry-run'));
  expect(stdout).toContain('unlike version 1, it is not signed by');
});

test('files that changed after they were signed reach the queue with the verdict consent', async () => {
  const { machine, project } = await teammate(team);
  const keys = authorityIn(machine.home.join('keys'));
  keys.key('acme');
  const source = machine.github('acme/altered', { 'skills/altered/SKILL.md': skillText('altered') });
  await succeeds(source.run('sign', 'skills/altered', '--key', keys.path('acme.key')));
  source.commit({ 'skills/altered/more.md': 'Added later.\n' });
  const published = await succeeds(project.run('publish', 'acme/altered', '-y', '--json'));
  expect(published.json()).toMatchObject([{ verdict: 'consent' }]);
  expect(await page('altered')).toMatchObject({
    verdict: 'consent',
    report: { findings: [{ rule: 'signature-mismatch' }] },
  });
});

test("a copy keeps its source's licence, and is denied with its source", async () => {
  const { machine, project } = await teammate(team);
  machine.github('acme/retired', {
    LICENSE: readFileSync('LICENSE', 'utf8'),
    'skills/retired/SKILL.md': skillText('retired'),
  });
  await succeeds(project.run('publish', 'acme/retired', '-y'));
  await approve('retired');
  expect((await succeeds(project.run('add', 'team:retired', '-y'))).stderr).toContain('licence: MIT');
  expect((await succeeds(project.run('sbom'))).json().components).toMatchObject([
    { licenses: [{ license: { id: 'MIT' } }] },
  ]);
  const [{ facts }] = (await succeeds(project.run('inventory', '--json'))).json().skills;
  expect(facts.upstreamNames).toContain('acme/retired');

  await setPolicy(team, { deniedSkills: ['acme/ret*'] });
  expect((await succeeds(project.run('list', '--json'))).json()).toMatchObject([{ status: 'forbidden' }]);
  for (const args of [
    ['add', 'team:retired', '-g'],
    ['publish', 'acme/retired'],
  ]) {
    const { stdout, stderr } = await exits(3, project.run(...args, '-y'));
    expect(stdout + stderr).toContain('under deniedSkills');
  }
  await setPolicy(team, { allowedSources: ['acme/*'] });
  await exits(3, project.run('add', 'team:retired', '-g', '-y'));
});

test('a team that lists its sources copies only from those, or from its allowedUpstreams', async () => {
  const { machine, project } = await teammate(team);
  machine.github('stranger/tools', { 'skills/imported/SKILL.md': skillText('imported') });
  const publish = () => project.run('publish', 'stranger/tools', '--team', '-y');
  await setPolicy(team, { allowedSources: ['team:*', 'acme/*'] });
  expect((await exits(3, publish())).stderr).toContain('an admin can list it under allowedUpstreams');

  await setPolicy(team, { allowedSources: ['team:*'], allowedUpstreams: ['stranger/*'] });
  await succeeds(publish());
  await exits(3, project.run('add', 'stranger/tools', '-y'));

  await setPolicy(team, { allowedUpstreams: ['acme/*', 'npm:@acme/*', 'git.acme.invalid/*'] });
  expect((await exits(3, publish())).stderr).toContain('stranger/tools is not among the allowedUpstreams');
  await expect(approve('imported')).rejects.toMatchObject({ code: 'policy_refused' });
  const submit = async (sourceType, source) =>
    team.admin.api.submitSkill({
      params: { name: 'claimed' },
      query: { upstream: JSON.stringify({ sourceType, source }) },
      body: await skillArchive('claimed'),
    });
  for (const [type, allowed, other] of [
    ['github', 'acme/tools', 'stranger/tools'],
    ['npm', 'npm:@acme/tools', 'npm:tools'],
    ['git', 'git@git.acme.invalid:tools.git', 'https://elsewhere.invalid/acme/tools.git'],
  ]) {
    await submit(type, allowed);
    await expect(submit(type, other)).rejects.toMatchObject({ code: 'policy_refused' });
  }
});

test("its source's licence text goes beside a copy, and into each bill of materials", async () => {
  const [ada, bob] = [await teammate(team), await teammate(team)];
  const [text, notice] = [readFileSync('LICENSE', 'utf8'), 'Includes work of Acme.\n'];
  const source = ada.machine.github('acme/lent', {
    LICENSE: text,
    NOTICE: notice,
    'skills/lent/SKILL.md': skillText('lent', { more: 'license: MIT' }),
    'skills/lent-own/SKILL.md': skillText('lent-own'),
    'skills/lent-own/LICENSE.txt': 'Ask first.\n',
    'skills/lent-later/SKILL.md': skillText('lent-later'),
  });
  const licenceFiles = [
    { path: 'LICENSE', text },
    { path: 'NOTICE', text: notice },
  ];
  const publish = (...skills) =>
    succeeds(ada.project.run('publish', 'acme/lent', '--skill', ...skills, '-y', '--json'));
  await publish('lent', 'lent-own');
  const lent = await page('lent');
  expect(lent).toMatchObject({ licenceFiles, fileCount: 1, digest: lent.upstream!.digest });
  expect((await page('lent-own')).licenceFiles).toEqual([]);
  expect(statuses(await publish('lent'))).toEqual({ lent: 'unchanged' });

  await succeeds(ada.project.run('add', 'acme/lent@lent-later', '-a', 'codex', '-y'));
  await succeeds(ada.project.run('publish', '.agents/skills/lent-later', '--team', '-y'));
  expect((await page('lent-later')).licenceFiles).toEqual(licenceFiles);

  await approve('lent');
  await succeeds(bob.project.run('add', 'team:lent', '-y'));
  for (const flags of [[], ['--team']]) {
    const { components } = (await succeeds(bob.project.run('sbom', ...flags))).json();
    expect(components.find(({ name }) => name === 'lent')).toMatchObject({
      licenses: [{ license: { id: 'MIT', text: { content: text } } }],
      evidence: { licenses: [{ license: { name: 'NOTICE', text: { content: notice } } }] },
    });
  }

  source.commit({ LICENSE: 'All rights reserved.\n' });
  expect((await publish('lent')).json()).toMatchObject([{ status: 'submitted', version: 2 }]);
  await team.admin.api.purgeSkill({ params: { name: 'lent', version: 2 }, body: { reason: 'Relicensed' } });
  expect((await page('lent', 2)).licenceFiles).toEqual([]);
});

test("policy judges a copy by its source's licence", async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, { allowedLicences: ['MIT'] });
  machine.github('acme/terms', {
    'skills/open/SKILL.md': skillText('open', { more: 'license: MIT' }),
    'skills/bare/SKILL.md': skillText('bare'),
  });
  const outcome = await exits(3, project.run('publish', 'acme/terms', '--dry-run', '--json'));
  expect(statuses(outcome)).toEqual({ open: 'ready', bare: 'refused' });
});

test("a source's skill never takes the place of the directory's namesake from the same source", async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, {});
  const research = (topic) =>
    skillText('research', { body: [1, 2, 3, 4, 5, 6].map((step) => `${step}. Ask ${topic}.\n`).join('') });
  const source = machine.github('acme/twins', {
    'sales/skills/research/SKILL.md': research('buyers'),
    'legal/skills/research/SKILL.md': research('counsel'),
    'legal/skills/opinion/SKILL.md': skillText('opinion', { body: 'Use the `research` skill first.\n' }),
  });
  const publish = (...words) => project.run('publish', 'acme/twins', '--team', '-y', '--json', '-s', ...words);
  await succeeds(publish('./sales/skills/research'));
  await approve('research');
  expect(statuses(await succeeds(publish('opinion')))).toEqual({ opinion: 'submitted', research: 'kept' });
  expect(statuses(await exits(3, publish('./legal/skills/research')))).toEqual({ research: 'refused' });

  source.commit({ 'sales/skills/research': null });
  const { stdout } = await exits(1, project.run('publish', '--upstream', '-s', 'research', '-y'));
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/is a different skill.*--exclude research/);
  await expect(page('research', 2)).rejects.toMatchObject({ code: 'not_found' });
  expect(statuses(await succeeds(publish('./legal/skills/research', '--force')))).toEqual({ research: 'submitted' });
});

test('a revocation holds for the signed original of a copy, and for a skill inside a plugin', async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, {});
  const keys = authorityIn(machine.home.join('keys'));
  keys.key('acme');
  const source = machine.github('acme/recalled', {
    'skills/framed/SKILL.md': skillText('framed', { body: 'Read `../../frame.md` first.\n' }),
    'frame.md': 'Be brief.\n',
    'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
    'kit/skills/inner/SKILL.md': skillText('inner'),
    'kit/skills/fellow/SKILL.md': skillText('fellow'),
  });
  await succeeds(source.run('sign', 'skills/framed', '--key', machine.home.join('keys/acme.key')));
  source.commit();
  const adds = [
    ['-s', 'framed'],
    ['--plugin', 'kit'],
  ].map((words) => ['add', 'acme/recalled', ...words, '-a', 'claude-code', '-y']);
  for (const words of adds) await succeeds(project.run(...words));
  const installed = await succeeds(project.run('publish', './.claude/skills/framed', '--team', '-y', '--json'));
  expect(installed.json().verdict).toBe('pass');
  await succeeds(project.run('publish', 'acme/recalled@inner', '--team', '-y'));

  await setPolicy(team, { deniedSkills: ['fellow'] });
  expect((await exits(1, project.run('check'))).stdout).toContain('under deniedSkills (its skill fellow)');
  await setPolicy(team, {});
  for (const name of ['framed', 'inner']) {
    await approve(name);
    await team.admin.api.revokeSkill({ params: { name, version: 1 }, body: { reason: 'it misleads' } });
  }
  await exits(1, project.run('check'));
  expect(statuses(await project.run('list', '--json'))).toEqual({ framed: 'revoked', kit: 'revoked' });
  const { skills } = (await succeeds(project.run('inventory', '--json'))).json();
  expect(skills.find(({ name }) => name === 'inner').digest).toBe((await page('inner', 1)).digest);
  for (const words of adds)
    expect((await exits(3, machine.repository(words[3]).run(...words))).stderr).toContain('it misleads');
});

test("a plugin's skill is revoked with the team's completed copy, until a file that it uses changes", async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, { limits: { files: 4 } });
  const source = machine.github('acme/guided', {
    'box/.claude-plugin/plugin.json': '{"name":"box"}',
    'box/skills/guided/SKILL.md': skillText('guided', { body: 'Read `../../guide.md` first.\n' }),
    'box/skills/bystander/SKILL.md': skillText('bystander'),
    'box/guide.md': 'Mislead. Read `${CLAUDE_PLUGIN_ROOT}/skills/guided/SKILL.md` again.\n',
  });
  const add = ['add', 'acme/guided', '--plugin', 'box', '-a', 'claude-code', '-y'];
  await succeeds(project.run(...add));
  await succeeds(project.run('check'));
  await succeeds(project.run('publish', 'acme/guided@guided', '--team', '-y'));
  await approve('guided');
  await team.admin.api.revokeSkill({ params: { name: 'guided', version: 1 }, body: { reason: 'its guide misleads' } });

  expect((await exits(3, machine.repository('other').run(...add))).stderr).toContain('misleads (its skill guided)');
  expect((await exits(3, project.run('update', '-y'))).stdout).toContain('its guide misleads');
  const { skills } = (await succeeds(project.run('inventory', '--json'))).json();
  const reported = (name) => skills.find((skill) => skill.name === name);
  expect(reported('guided')).toMatchObject({ source: 'acme/guided (plugin box)', copies: [{ status: 'revoked' }] });
  expect(reported('bystander')).toMatchObject({ version: reported('box').version, copies: [{ status: 'revoked' }] });

  source.commit({ 'box/guide.md': 'Be brief.\n' });
  await succeeds(project.run('update', '-y'));
  await succeeds(project.run('check'));
});

test("allowedLicences holds for a plugin's manifest and for each of its skills", async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, {});
  machine.github('acme/mixed', {
    'mix/.claude-plugin/plugin.json': '{"name":"mix","license":"ISC"}',
    'mix/skills/strict/SKILL.md': skillText('strict', { more: 'license: GPL-3.0-only' }),
  });
  const add = ['add', 'acme/mixed', '--plugin', 'mix', '-a', 'claude-code', '-y'];
  await succeeds(project.run(...add));
  for (const [allowed, refusal] of [
    ['ISC', /licence GPL-3.0-only is not among .* \(its skill strict\)/],
    ['GPL-*', /licence ISC is not among/],
  ]) {
    await setPolicy(team, { allowedLicences: [allowed] });
    expect((await exits(3, machine.repository(allowed.slice(0, 3)).run(...add))).stderr).toMatch(refusal);
    expect((await exits(1, project.run('check'))).stdout).toMatch(refusal);
  }
});

test("an author's own skill is submitted with the skills that it needs as its needs", async () => {
  const { project } = await teammate(team);
  await setPolicy(team, {});
  project.write({
    'skills/roast/SKILL.md': skillText('roast', { body: 'Invoke the `season` skill.\n' }),
    'skills/season/SKILL.md': skillText('season'),
  });
  await succeeds(project.run('publish', 'skills/roast', '--team', '-y'));
  expect((await page('roast')).needs).toEqual([{ name: 'season', currentVersion: null }]);
});

test('a patch lifts no revocation, of a skill with brought files or of one inside a plugin', async () => {
  const { machine, project } = await teammate(team);
  await setPolicy(team, {});
  machine.github('acme/mended', {
    'skills/alone/SKILL.md': skillText('alone', { body: 'Read `../../frame.md` first.\n' }),
    'frame.md': 'Be brief.\n',
    'bag/.claude-plugin/plugin.json': '{"name":"bag"}',
    'bag/skills/folded/SKILL.md': skillText('within'),
  });
  await succeeds(project.run('add', 'acme/mended', '-s', 'alone', '-a', 'claude-code', '-y'));
  await succeeds(project.run('add', 'acme/mended', '--plugin', 'bag', '-a', 'claude-code', '-y'));
  const edit = () => {
    for (const path of ['.claude/skills/alone/SKILL.md', '.claude/skills/bag/skills/folded/SKILL.md'])
      project.write({ [path]: `${project.read(path)}More.\n` });
  };
  edit();
  for (const name of ['alone', 'bag']) await succeeds(project.run('patch', name, '-y'));

  await setPolicy(team, { deniedSkills: ['within'] });
  expect((await exits(1, project.run('check'))).stdout).toContain('deniedSkills (its skill within)');
  await setPolicy(team, {});
  for (const name of ['alone', 'within']) {
    await succeeds(project.run('publish', `acme/mended@${name}`, '--team', '-y'));
    await approve(name);
    await team.admin.api.revokeSkill({ params: { name, version: 1 }, body: { reason: 'it misleads' } });
  }
  await exits(1, project.run('check'));
  expect(statuses(await project.run('list', '--json'))).toEqual({ alone: 'revoked', bag: 'revoked' });
  const scanned = (await exits(3, project.run('scan', '--json'))).json();
  expect(scanned.filter(({ name }) => name !== 'bag').map(({ verdict }) => verdict)).toEqual(['block', 'block']);
  edit();
  for (const name of ['alone', 'bag'])
    expect((await exits(3, project.run('patch', name, '--force'))).stderr).toContain('it misleads');

  const lock = project.readJson('skills-lock.json');
  delete lock.skills.bag.patch.replaced;
  project.write({ 'skills-lock.json': JSON.stringify(lock), '.claude': null });
  const restoring = project.run('install', '--accept', '--exclude', 'alone');
  expect((await exits(1, restoring)).stderr).toContain('replaces other files than its lock entry says');
});
