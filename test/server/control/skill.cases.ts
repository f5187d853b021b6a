import { createHmac } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../../src/protocol/client.ts';
import { now } from '../../../src/server/clock.ts';
import { skillArchive } from '../../support/server.ts';
import { runnerError } from '../../support/simulated-runner.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { previewOf } from './samples.ts';
import { eventually, workshop } from './workshop.ts';

const installed = (name, more = {}) => ({
  name,
  description: `About ${name}`,
  group: 'project',
  profile: null,
  path: `.agents/skills/${name}`,
  runtime: 'codex',
  repositorySkill: true,
  problem: null,
  runnable: true,
  digest: null,
  provenance: null,
  argumentHint: null,
  scripts: [],
  ...more,
});
const inProfile = (name, profile, group = 'profile') => installed(name, { group, profile, repositorySkill: false });

export function skillCases(team: SharedTeam) {
  async function skillShop(preview = previewOf()) {
    const shop = await workshop(team);
    const { runner, params, admin } = shop;
    const pullRequest = { url: 'https://github.invalid/acme/shop/pull/1', number: 1, branch: 'skills/pdf' };
    const change = (action, { project }) => {
      runner.installed = action === 'removed' ? [] : [installed('pdf')];
      return { action, name: 'pdf', commit: null, digest: null, pullRequest: project ? pullRequest : null };
    };
    Object.assign(runner.handlers, {
      search: ({ query }) => ({ items: [{ name: query, source: 'acme/skills', installs: 3, url: '' }] }),
      inspect: () => preview,
      previewFile: () => ({ bytes: btoa('raw') }),
      install: (input) => change('installed', input),
      remove: (input) => change('removed', input),
    });
    return {
      ...shop,
      inspect: (api = admin) => api.inspectSkill({ params, body: { source: 'acme/skills', skill: 'pdf' } }),
      install: (body = {}, api = admin) => api.installSkill({ params, body: { previewId: preview.id, ...body } }),
      names: async () => (await admin.listProjectSkills({ params })).installed.map(({ name }) => name),
    };
  }

  test('an operator searches, inspects, installs and removes through the runner, and it is audited', async () => {
    const { params, runner, ...shop } = await skillShop();
    const { api, id } = await shop.member('operator');
    expect((await api.searchSources({ params, query: { q: 'pdf' } })).items).toMatchObject([{ name: 'pdf' }]);
    const { id: previewId, commit, digest } = await shop.inspect(api);
    const file = await api.getPreviewFile({ params: { ...params, previewId }, query: { path: 'logo.png' } });
    expect(Buffer.from(file).toString()).toBe('raw');
    expect(await shop.install({}, api)).toMatchObject({ action: 'installed', pullRequest: { number: 1 } });
    expect(runner.asked('install')).toMatchObject([{ previewId, project: { path: '/srv/shop', base: 'main' } }]);
    expect(await shop.names()).toEqual(['pdf']);
    await api.uninstallSkill({ params, body: { skill: 'pdf' } });
    expect(await shop.names()).toEqual([]);
    expect(await shop.audit('skill')).toMatchObject([
      { action: 'skill.install', target: 'pdf', actor: { id }, details: { source: 'acme/skills', commit, digest } },
      { action: 'skill.uninstall', target: 'pdf', details: { outcome: 'removed' } },
    ]);
  });

  test('a profile, and overriding a verdict, are for admins', async () => {
    const { params, runner, ...shop } = await skillShop();
    const { api } = await shop.member('operator');
    await shop.inspect();
    expect(await refusal(shop.install({ target: 'profile' }, api))).toBe('403 forbidden');
    expect(await refusal(shop.install({ force: true }, api))).toBe('403 forbidden');
    expect(await refusal(api.uninstallSkill({ params, body: { skill: 'pdf', target: 'profile' } }))).toBe(
      '403 forbidden',
    );
    await shop.install({ target: 'profile', profile: 'codex' });
    expect(runner.asked('install')).toEqual([
      { previewId: 'preview-1', profile: 'codex', accept: false, force: false },
    ]);
  });

  test("a preview is one project's for 15 minutes, and the runner's refusals keep their codes", async () => {
    const [shop, other] = [await skillShop(), await skillShop()];
    await shop.inspect();
    expect(await refusal(other.install())).toBe('410 preview_expired');
    shop.runner.handlers.install = () => Promise.reject(runnerError('changed_since_preview'));
    expect(await refusal(shop.install())).toBe('409 changed_since_preview');
    await team.withStore(({ db }) =>
      db
        .updateTable('previews')
        .set({ expiresAt: now(-1) })
        .execute(),
    );
    expect(await refusal(shop.install())).toBe('410 preview_expired');
    shop.runner.handlers.inspect = () => ({ id: 5 });
    expect(await refusal(shop.inspect())).toBe('502 bad_answer');
    shop.runner.handlers.inspect = () => shop.runner.disconnect();
    expect(await refusal(shop.inspect())).toBe('503 runner_offline');
  });

  test("the team's policy holds for installs and runs, even with force", async () => {
    const preview = previewOf();
    preview.report.capabilities.push({ kind: 'host', value: 'api.invalid', file: 'SKILL.md', line: 1 });
    const shop = await skillShop(preview);
    const setPolicy = (policy) => shop.admin.setPolicy({ body: { policy } });
    onTestFinished(() => setPolicy({}).then(() => {}));
    const under = (policy, flags) =>
      setPolicy(policy).then(() => shop.inspect().then(() => refusal(shop.install(flags))));
    expect(await under({ allowedSources: ['ours/*'] }, { force: true })).toBe('409 policy_refused');
    expect(await under({ forbiddenCapabilities: ['host'] }, { force: true })).toBe('409 policy_refused');
    expect(await under({ allowedHosts: ['ours.invalid'] }, {})).toBe('409 policy_refused');
    expect(await under({ allowedHosts: ['ours.invalid'], allowedSources: ['acme/*'] }, { accept: true })).toBe(
      'not refused',
    );
    await setPolicy({ notRunnable: ['deploy*'] });
    expect(await refusal(shop.start({ skill: 'Deploy-now' }))).toBe('409 not_runnable');

    const { api } = await shop.member('operator');
    for (const name of ['ours', 'theirs'])
      await api.pushAccountSkill({ params: { name }, body: await skillArchive(name) });
    await setPolicy({ allowedSources: ['account:ours'] });
    const asRunner = createClient({ url: team.url, token: shop.runner.token });
    const provided: string[] = [];
    for await (const { name } of await asRunner.exportRunSkills({ params: { runId: await shop.running({}, api) } }))
      provided.push(name);
    expect(provided).toEqual(['ours']);
    const { combined } = await api.listProjectSkills({ params: shop.params });
    expect(combined.map(({ name }) => name)).toEqual(['ours', 'pdf']);
  });

  test('what is installed is read on connect, on demand and on a signed push, and kept if that fails', async () => {
    const { admin, params, runner, ...shop } = await skillShop();
    await shop.offline();
    runner.installed = [installed('a')];
    await shop.online();
    await eventually(shop.names).toEqual(['a']);
    runner.installed = [installed('b')];
    expect((await admin.refreshProjectSkills({ params })).installed).toMatchObject([{ name: 'b' }]);

    const { url, secret } = await admin.rotateWebhookSecret({ params });
    const body = '{"ref":"refs/heads/main"}';
    const push = async (key, to = url) => {
      const signature = `sha256=${createHmac('sha256', key).update(body).digest('hex')}`;
      const headers = { 'x-github-event': 'push', 'x-hub-signature-256': signature };
      return (await fetch(to, { method: 'POST', headers, body })).status;
    };
    runner.installed = [installed('c')];
    expect([await push('wrong'), await push(secret, url.replace(params.projectId, 'none'))]).toEqual([401, 401]);
    expect(await shop.names()).toEqual(['b']);
    expect(await push(secret)).toBe(204);
    await eventually(shop.names).toEqual(['c']);

    runner.handlers.inventory = () => Promise.reject(runnerError('fetch_failed'));
    expect(await admin.refreshProjectSkills({ params })).toMatchObject({
      problem: 'the runner says fetch_failed',
      installed: [{ name: 'c' }],
    });
  });

  test("in the combined set a valid repository skill shadows the member's own, and a broken one does not", async () => {
    const { admin, params, runner, ...shop } = await skillShop();
    const { api } = await shop.member('viewer');
    for (const name of ['shared', 'broken', 'own'])
      await api.pushAccountSkill({ params: { name }, body: await skillArchive(name, { 'run.py': 'pass' }) });
    runner.installed = [
      installed('shared'),
      installed('broken', { repositorySkill: false, problem: 'no name' }),
      inProfile('own', 'claude-code'),
      inProfile('kit:tool', 'claude-code', 'plugin'),
      inProfile('elsewhere', 'codex'),
    ];
    const ofAdmin = await admin.refreshProjectSkills({ params, query: { profile: 'codex' } });
    expect(ofAdmin.combined.map(({ name }) => name)).toEqual(['broken', 'elsewhere', 'shared']);
    expect((await api.listProjectSkills({ params })).combined).toMatchObject([
      { name: 'broken', from: 'account', shadows: ['project'] },
      { name: 'kit:tool', from: 'plugin', shadows: [] },
      { name: 'own', from: 'account', shadows: ['profile'], scripts: ['run.py'] },
      { name: 'shared', from: 'project', shadows: ['account'] },
    ]);
  });
}
