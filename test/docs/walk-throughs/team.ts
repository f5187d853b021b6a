import { expect, onTestFinished } from 'vitest';
import { createClient } from '../../../src/protocol/client.ts';
import { eventually } from '../../run/workshop.ts';
import { skillText } from '../../support/files.ts';
import { loopbackOnly } from '../../support/machine.ts';
import { startProject } from '../../support/runner.ts';
import { scratch } from '../../support/scratch.ts';
import { serve, skillArchive, startTeam } from '../../support/server.ts';
import { addDevDependencies, answer, settingsPath, type Page } from '../reader.ts';

/** The default port may be taken. */
const anyPort = { 'skillmoat serve': 'skillmoat serve --port 0' };
const example = 'https://skills.example.com';

/** A server on a machine of its own, at the address that the page makes up. */
async function remoteTeam(page: Page) {
  const team = await startTeam(scratch(), { args: ['--no-runner'] });
  onTestFinished(() => team.stop().then(() => {}));
  page.fill({ [example]: team.url });
  return team;
}

export const teamPages = {
  async 'docs/guides/inventory.md'(page: Page) {
    const { admin } = await remoteTeam(page);
    await admin.api.setInventorySettings({ body: { enabled: true } });
    await page.at(scratch()).run('inventory send', { env: admin.env });
    expect((await admin.api.listMachines()).total).toBe(1);
  },

  async 'docs/guides/retention.md'(page: Page) {
    const machine = scratch();
    expect((await page.at(machine).run('--dry-run')).stdout).toContain('Would delete 0 runs');
    machine.home.write({ [settingsPath]: page.take('"retention"') });
    expect((await machine.project.run('prune')).stdout).toContain('Deleted 0 runs');
  },

  async 'docs/guides/team-server.md'(page: Page) {
    const machine = scratch();
    const { project, home } = machine;
    const { run, start } = page.at(machine);
    page.fill(anyPort);
    const [, url] = await start('skillmoat serve', /listening at (\S+)[^]*first admin/);
    const { token } = (await run('admin create')).json();
    const api = createClient({ url, token });
    const { version } = await api.submitSkill({ params: { name: 'pdf' }, body: await skillArchive('pdf') });
    await api.approveSkill({ params: { name: 'pdf', version }, body: {} });

    const found = await run('curl', { env: { SKILLMOAT_URL: url, SKILLMOAT_TOKEN: token } });
    expect(found.json()).toMatchObject({ items: [{ name: 'pdf' }] });

    await api.updateSettings({ body: { publicDirectory: true } });
    addDevDependencies(project);
    home.write({ '.codex/config.toml': '' });
    page.fill({ [example]: url });
    const peer = await run('npx skills', { env: { ...loopbackOnly, DISABLE_TELEMETRY: '1' } });
    expect(peer.stdout).toContain('/skills/pdf@pdf');
    expect(project.read('.agents/skills/pdf/SKILL.md')).toBe(skillText('pdf'));

    await run('admin backup');
    page.fill({ '/safe/': home.join('.local/share/skillmoat/server') + '/' });
    await run('admin restore');
    const restored = await serve(machine, { data: project.join('restored'), args: ['--no-runner'] });
    onTestFinished(() => restored.stop().then(() => {}));
    expect((await createClient({ url: restored.url, token }).getMe()).email).toBe('lead@example.com');
  },

  async 'docs/guides/sets.md'(page: Page) {
    const team = await remoteTeam(page);
    const [ada, machine] = [await team.member('ada'), scratch()];
    await team.publish('pdf');
    await team.admin.api.createSet({ body: { name: 'all', required: true, everyone: true, skills: ['pdf'] } });
    machine.home.write({ '.claude/settings.json': '{}' });

    const screen = page.at(machine).terminal('skillmoat login');
    await screen.shows(/shows \w{4}-\w{4}/);
    const [, userCode] = /shows (\S+)/.exec(screen.screen());
    await ada.api.decideDeviceLogin({ params: { userCode }, body: { approve: true } });
    await answer(screen, [/install pdf\?/, 'y']);
    await screen.shows(/\[exit 0\]/);
    expect(machine.home.read('.claude/skills/pdf/SKILL.md')).toBe(skillText('pdf'));
  },

  async 'docs/guides/team-client.md'(page: Page) {
    const team = await remoteTeam(page);
    const [ada, machine] = [await team.member('ada'), scratch()];
    const { project, home } = machine;
    await team.publish('pdf');
    project.write({ 'skills/forms/SKILL.md': skillText('forms') });
    home.write({ '.claude/skills/mine/SKILL.md': skillText('mine') });
    const { run, terminal } = page.at(machine);

    let screen = terminal('skillmoat login');
    await screen.shows(/shows \w{4}-\w{4}/);
    const [, userCode] = /shows (\S+)/.exec(screen.screen());
    await ada.api.decideDeviceLogin({ params: { userCode }, body: { approve: true } });
    await screen.shows(/Signed in[^]*\[exit 0\]/);

    expect((await run('skillmoat find')).stdout).toContain('team:pdf');
    screen = terminal('add team:pdf');
    await answer(
      screen,
      [/Choose agents/, 'Enter'],
      [/install pdf\?/, 'y'],
      [/Switch the guard on/, 'n'],
      [/forms[^]*Yes/, 'y'],
    );
    await screen.shows(/\[exit 0\]/);
    expect(project.readJson('skills-lock.json').skills.pdf.sourceType).toBe('team');
    await team.admin.api.approveSkill({ params: { name: 'forms', version: 1 }, body: {} });

    screen = terminal('account sync');
    await answer(screen, [/mine[^]*Yes/, 'y']);
    await screen.shows(/\[exit 0\]/);
    expect((await ada.api.listAccountSkills()).items.map(({ name }) => name)).toContain('mine');

    const other = scratch();
    other.home.write({ '.claude/settings.json': '{}' });
    screen = page.at(other).terminal('skillmoat provision', ada.env);
    await answer(screen, [/mine[^]*Yes/, 'y']);
    await screen.shows(/\[exit 0\]/);
    expect(other.home.read('.claude/skills/mine/SKILL.md')).toBe(skillText('mine'));
  },

  async 'docs/guides/vendoring.md'(page: Page) {
    const [team, machine] = [await remoteTeam(page), scratch()];
    const { api, env } = team.admin;
    const files = ['pdf', 'docx', 'xlsx'].map((name) => [`skills/${name}/SKILL.md`, skillText(name)]);
    const source = machine.github('anthropics/skills', Object.fromEntries(files));
    const { run } = page.at(machine);
    expect((await run('skills@pdf', { env })).stdout).toContain('2 submitted');
    await api.approveSkill({ params: { name: 'pdf', version: 1 } });
    source.commit({ 'skills/pdf/fix.md': 'Mended.' });
    expect((await run('--upstream', { env })).stdout).toMatch(/submitted +pdf +version 2/);
  },

  async 'docs/guides/runners.md'(page: Page) {
    const team = await remoteTeam(page);
    const { api } = team.admin;
    const machine = scratch();
    const shop = machine.repository('home/code/shop', { 'README.md': '# Shop\n' });
    machine.home.write({ [settingsPath]: page.take('"runner"') });
    page.fill({ CODE: (await api.createPairingCode({ body: {} })).code });
    await page.at(machine).start('skillmoat runner', /online|connected/i);
    await eventually(async () => (await api.listRunners()).items).toMatchObject([
      { status: 'online', folders: [shop.join('..')], maxPermissionMode: 'acceptEdits' },
    ]);
  },

  async 'docs/guides/projects.md'(page: Page) {
    const files = {
      '.agents/skills/pr-summary/SKILL.md': skillText('pr-summary'),
      '.agents/skills/triage/SKILL.md': skillText('triage', { body: 'Triage $ARGUMENTS.\n' }),
    };
    const steps = [{ text: 'Two changes.' }, { text: 'A bug.' }];
    const { machine, team, api, params, model, finished } = await startProject({ files, steps });
    const { run } = page.at(machine);
    const { id } = (await run('$PROJECT', { env: { ...team.admin.env, PROJECT: params.projectId } })).json();
    expect(await finished(id)).toMatchObject({ status: 'succeeded', report: 'Two changes.' });

    const { url, secret } = await api.createTrigger({ params, body: JSON.parse(page.take('"fields"')) });
    const { runId } = (await run('$TRIGGER_URL', { env: { TRIGGER_URL: url, SECRET: secret } })).json();
    expect(await finished(runId)).toMatchObject({ status: 'succeeded', report: 'A bug.' });
    expect(model.seen()).toContain('Triage issue 7.');
  },

  async 'docs/guides/deploy.md'(page: Page) {
    const machine = scratch();
    page.fill(anyPort);
    const [setupUrl] = await page.at(machine).start('skillmoat serve', /https:\S+#\S+/);
    expect(new URL(setupUrl).origin).toBe(example);
  },
};
