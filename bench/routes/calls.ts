import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Routes } from '../../src/protocol/routes.ts';
import { day, now } from '../../src/server/clock.ts';
import { summary } from '../../test/server/api/evaluation-summary.ts';
import { deliveryHeaders, farOff, previewOf, signatureOf } from '../../test/server/control/samples.ts';
import type { startProvider } from '../../test/server/oidc-provider.ts';
import { cookieClient, password, skillArchive, tokenOf } from '../../test/support/server.ts';
import { SimulatedRunner } from '../../test/support/simulated-runner.ts';
import { oversightCalls } from './oversight-calls.ts';
import { run, upstream, type World } from './seed.ts';
import { setCalls } from './set-calls.ts';

export interface Request {
  params?: Record<string, string | number>;
  query?: Record<string, unknown>;
  body?: unknown;
  /** By default the admin's token. */
  headers?: Record<string, string>;
}

/** A function prepares each round's request, and is not timed. */
export type Call = Request | (() => Promise<Request>);

/** For each route, its calls by what sets them apart. */
export type Calls = Record<keyof Routes, Record<string, Call>>;

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const fresh = () => `new-${randomUUID().slice(0, 8)}`;
const only = (call: Call = {}) => ({ '': call });

export async function callsOf(world: World, provider: Awaited<ReturnType<typeof startProvider>>): Promise<Calls> {
  const { team, runner, member, rare, busy, quiet, trigger, schedule } = world;
  const { api } = team.admin;
  const browser = await team.browserMember('browser');
  const inBusy = { projectId: busy };
  const popular = { params: { name: 'popular' } };
  const own = { params: { name: 'own' } };
  const version = { params: { name: 'popular', version: 4 } };
  const asMember = { headers: bearer(member.token) };
  const asRare = { headers: bearer(rare.token) };
  const asStranger = { headers: {} };
  const inBrowser = ({ cookie }) => ({ headers: { cookie: cookie(), origin: team.url } });

  /** The first page, and the second. */
  const paged = (name, request: Request = {}) => ({
    '': request,
    'second page': async () => {
      const { next } = await api[name]({ ...request, query: { ...request.query, limit: 1 } });
      return { ...request, query: { ...request.query, limit: 50, cursor: next } };
    },
  });
  /** Each filter with a value that most rows have, and one that only the oldest have. */
  const filtered = (values: Record<string, string[]>, query = {}) =>
    Object.fromEntries(
      Object.entries(values).flatMap(([filter, [common, old]]) => [
        [`common ${filter}`, { query: { ...query, [filter]: common } }],
        [`rare ${filter}`, { query: { ...query, [filter]: old } }],
      ]),
    );
  const ofRuns = { projectId: [busy, quiet], skill: ['skill-0', 'rare'], userId: [team.admin.id, rare.id] };

  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  const ofAudit = {
    action: ['run.start', 'rare.change'],
    actor: [team.admin.email, rare.email],
    target: ['skill-0', 'rare'],
    projectId: [busy, quiet],
    since: [daysAgo(400), daysAgo(1)],
    before: [daysAgo(0), daysAgo(364)],
  };
  const auditExports = {
    'one week': { query: { since: daysAgo(14), before: daysAgo(7) } },
    'rare everything': { query: { action: 'rare.change', actor: rare.email, target: 'rare', projectId: quiet } },
  };

  const invite = () => api.createInvitation({ body: { email: `${fresh()}@example.invalid` } });
  const startLogin = () => team.stranger.startDeviceLogin({ body: { name: 'laptop' } });
  const upload = async (name = fresh()) => ({
    params: { name },
    body: await skillArchive(name, { 'notes.md': randomUUID() }),
  });
  const submitted = async () => {
    const { name, version } = await api.submitSkill(await upload());
    return { params: { name, version }, body: { reason: 'It was read.' } };
  };
  const newProject = () => ({ body: { name: fresh(), runnerId: runner.id, path: '/srv' } });
  const newBudget = { body: { ...inBusy, period: 'month', limitUsd: 1e6, action: 'alert' } } as const;
  const newSchedule = () => ({ params: inBusy, body: { name: fresh(), cron: farOff, run } });
  const newTrigger = () => ({ params: inBusy, body: { name: fresh(), run } });
  const inQuiet = { projectId: quiet };
  const running = async () => {
    const params = { ...inBusy, runId: (await api.startRun({ params: inBusy, body: run })).id };
    while ((await api.getRun({ params })).status !== 'running') {
      if (runner.socket.readyState !== runner.socket.OPEN) throw new Error('the server has dropped the runner');
      await sleep(5);
    }
    return { params };
  };
  const finished = await running();
  for (let line = 0; line < 200; line++) runner.write(finished.params.runId, `line ${line}`);
  runner.finish(finished.params.runId);
  const { id: budgetId } = await api.createBudget(newBudget);
  const { digest } = await api.getSkill(popular);
  const provenance = { upstream, needs: 'popular' };
  const fourth = await api.getSkill({ ...popular, query: { version: 4 } });
  const evaluated = (model) => ({
    ...version,
    body: {
      digest: fourth.digest,
      evaluation: { agent: 'codex', model, against: null, repeat: 3, ranAt: now(), summary },
    },
  });
  for (const model of ['small', 'large']) await api.attachEvaluation(evaluated(model));

  const change = { action: 'installed', name: 'pdf', commit: null, digest: null, pullRequest: null };
  Object.assign(runner.handlers, {
    search: () => ({ items: [{ name: 'pdf', source: 'acme/skills', installs: 1, url: '' }] }),
    inspect: () => previewOf(),
    previewFile: () => ({ bytes: btoa('# PDF') }),
    install: () => change,
    remove: () => change,
    attachTerminal: () => ({}),
  });
  const inspect = { params: inBusy, body: { source: 'acme/skills' } };
  const preview = async () => (await api.inspectSkill(inspect)).id;

  return {
    getHealth: only(),
    getOpenApi: only(),
    getMetrics: only(),

    getSite: only(),
    getMe: { '': {}, 'by session': inBrowser(browser) },
    signIn: only({ ...asStranger, body: { email: browser.email, password } }),
    signOut: only(async () => {
      const other = cookieClient(team.url);
      await other.api.signIn({ body: { email: browser.email, password } });
      return inBrowser(other);
    }),
    changePassword: only({ ...inBrowser(browser), body: { current: password, password } }),
    readLink: only(async () => ({ body: { token: tokenOf((await invite()).url) } })),
    useLink: only(async () => ({ body: { token: tokenOf((await invite()).url), password } })),
    startSingleSignOn: only({ body: {} }),
    finishSingleSignOn: only(async () => {
      const client = cookieClient(team.url);
      const { url } = await client.api.startSingleSignOn();
      const back = provider.authorize(url, { sub: member.id, email: member.email, email_verified: true });
      return { ...inBrowser(client), query: Object.fromEntries(new URL(back).searchParams) };
    }),

    listMembers: paged('listMembers'),
    updateMember: only({ params: { userId: member.id }, body: { role: 'member' } }),
    listInvitations: paged('listInvitations'),
    createInvitation: only(async () => ({ body: { email: `${fresh()}@example.invalid` } })),
    deleteInvitation: only(async () => ({ params: { invitationId: (await invite()).id } })),
    listProjectMembers: paged('listProjectMembers', { params: inBusy }),
    addProjectMember: only(async () => ({
      params: inBusy,
      body: { userId: (await team.member()).id, role: 'viewer' },
    })),
    setProjectMember: only({ params: { ...inBusy, userId: member.id }, body: { role: 'operator' } }),
    removeProjectMember: only(async () => {
      const params = { ...inBusy, userId: browser.id };
      await api.setProjectMember({ params, body: { role: 'viewer' } });
      return { params };
    }),

    listTokens: { ...paged('listTokens', { query: { owner: 'everyone' } }), own: {} },
    createToken: only({ body: { name: 'ci' } }),
    revokeToken: only(async () => ({ params: { tokenId: (await api.createToken({ body: { name: 'ci' } })).id } })),
    startDeviceLogin: only({ body: { name: 'laptop' } }),
    pollDeviceLogin: only(async () => {
      const { userCode, deviceCode } = await startLogin();
      await api.decideDeviceLogin({ params: { userCode }, body: { approve: true } });
      return { body: { deviceCode } };
    }),
    getDeviceLogin: only(async () => ({ params: { userCode: (await startLogin()).userCode } })),
    followDeviceLogin: only(async () => {
      const params = { userCode: (await startLogin()).userCode };
      await api.decideDeviceLogin({ params, body: { approve: true } });
      return { params };
    }),
    decideDeviceLogin: only(async () => ({
      params: { userCode: (await startLogin()).userCode },
      body: { approve: true },
    })),

    listAudit: {
      ...paged('listAudit'),
      ...filtered(ofAudit),
      'part of an actor': { query: { actor: 'ADMIN' } },
      'part of a rare target': { query: { target: 'RAR' } },
      'common subject': { query: { action: 'run' } },
      'rare subject': { query: { action: 'rare' } },
      'actor by id': { query: { actor: team.admin.id } },
      'common action, rare actor': { query: { action: 'run.start', actor: rare.email } },
      'common subject, rare target': { query: { action: 'run', target: 'rare' } },
      'rare action, common project': { query: { action: 'rare.change', ...inBusy } },
    },
    exportAuditCsv: auditExports,
    exportAuditLines: auditExports,
    getPolicy: only(),
    setPolicy: only({ body: { policy: { requirePins: true } } }),
    updateSettings: only({ body: { publicDirectory: true } }),

    listAccountSkills: paged('listAccountSkills'),
    pushAccountSkill: {
      '': () => upload('own'),
      'a copy, after its last version': async () => ({
        ...(await upload('own')),
        query: { after: (await api.getAccountSkill(own)).version, secrets: 'allow', upstream },
      }),
    },
    getAccountSkill: { '': own, 'first version': { ...own, query: { version: 1 } } },
    listAccountVersions: paged('listAccountVersions', own),
    pullAccountSkill: { '': own, 'first version': { ...own, query: { version: 1 } } },
    deleteAccountSkill: only(async () => ({ params: { name: (await api.pushAccountSkill(await upload())).name } })),
    exportAccountSkills: only(),

    searchSkills: { ...paged('searchSkills'), 'one letter': { query: { q: 'e' } }, word: { query: { q: 'popular' } } },
    getSkill: { '': popular, 'first version': { ...popular, query: { version: 1 } } },
    listSkillVersions: paged('listSkillVersions', popular),
    submitSkill: { '': () => upload(), 'a copy': async () => ({ ...(await upload()), query: provenance }) },
    withdrawSkill: only(async () => ({ params: (await submitted()).params })),
    purgeSkill: only(submitted),
    listEvaluations: paged('listEvaluations', version),
    attachEvaluation: only(evaluated('small')),
    downloadSkill: only(version),
    getSigningKey: only(),
    getSkillSignature: only(version),
    getSkillSigner: only(version),
    getSkillFile: only({ ...version, query: { path: 'reference.md' } }),
    diffSkill: { '': version, 'from the first': { ...version, query: { from: 1 } } },
    listScans: {
      ...paged('listScans'),
      ...filtered({ status: ['approved', 'revoked'], verdict: ['pass', 'block'] }),
      'by one member': { query: { submittedBy: rare.id } },
      'status and verdict': { query: { status: 'pending', verdict: 'block' } },
      'as a stranger': asStranger,
      'pending, as a stranger': { ...asStranger, query: { status: 'pending' } },
    },
    approveSkill: only(submitted),
    rejectSkill: only(submitted),
    revokeSkill: only(async () => {
      const request = await submitted();
      await api.approveSkill(request);
      return request;
    }),
    listUpstreams: paged('listUpstreams'),
    getUpstreamWatch: only(),
    setUpstreamWatch: only({ body: { schedule: null } }),
    submitFromUpstream: only(async () => {
      await api.setUpstreamWatch({ body: { schedule: { runnerId: runner.id, everyHours: 24 } } });
      return { ...(await upload()), query: provenance, headers: bearer(runner.token) };
    }),
    listRevocations: only(),
    reinstateRevocations: only(async () => ({ body: { items: (await api.listRevocations()).items.slice(0, 50) } })),
    getLeaderboard: {
      ...paged('getLeaderboard'),
      month: { query: { period: 'month' } },
      week: { query: { period: 'week' } },
    },
    reportInstalls: only({ body: { skills: [{ name: 'popular', digest }], agents: ['codex'] } }),
    getSkillUsage: only(popular),
    listReviews: paged('listReviews', popular),
    writeReview: only({ ...popular, body: { rating: 5 } }),
    deleteReview: only(async () => {
      await api.writeReview({ ...popular, body: { rating: 5 } });
      return { params: { name: 'popular', userId: team.admin.id } };
    }),
    searchAsSkillsSh: only({ query: { q: 'e', limit: 20 } }),
    getWellKnownIndex: only(),
    getSkillIndex: only(popular),

    pairRunner: only(async () => ({ headers: bearer((await api.createPairingCode()).code), body: { name: fresh() } })),
    connectRunner: only({ headers: bearer((await SimulatedRunner.pair(team.url, api)).token) }),
    exportRunSkills: only({ ...(await running()), headers: bearer(runner.token) }),
    isRunWanted: only({ ...(await running()), headers: bearer(runner.token) }),
    listRunners: paged('listRunners'),
    createPairingCode: only({ body: {} }),
    deleteRunner: only(async () => ({ params: { runnerId: (await SimulatedRunner.pair(team.url, api)).id } })),

    listProjects: { ...paged('listProjects'), 'as a member': asMember },
    createProject: only(async () => newProject()),
    getProject: only({ params: inBusy }),
    updateProject: only({ params: inBusy, body: { name: 'busy' } }),
    deleteProject: only(async () => ({ params: { projectId: (await api.createProject(newProject())).id } })),

    listProjectSkills: only({ params: inBusy, query: { profile: 'codex' } }),
    listProjectPersonas: only({ params: inBusy }),
    refreshProjectSkills: only({ params: inBusy, query: { profile: 'codex' } }),
    searchSources: only({ params: inBusy, query: { q: 'pdf' } }),
    inspectSkill: only(inspect),
    getPreviewFile: only(async () => ({
      params: { ...inBusy, previewId: await preview() },
      query: { path: 'SKILL.md' },
    })),
    installSkill: only(async () => ({ params: inBusy, body: { previewId: await preview() } })),
    uninstallSkill: only({ params: inBusy, body: { skill: 'pdf' } }),
    rotateWebhookSecret: only({ params: inBusy }),
    receiveWebhook: only(async () => {
      const { secret } = await api.rotateWebhookSecret({ params: inBusy });
      return { params: inBusy, body: '{}', headers: { 'x-hub-signature-256': signatureOf(secret, '{}') } };
    }),

    startRun: only({ params: inBusy, body: run }),
    listRuns: {
      ...paged('listRuns'),
      ...filtered({
        ...ofRuns,
        status: ['succeeded', 'timed_out'],
        origin: ['manual', 'trigger'],
        originId: [schedule.id, 'rare'],
        since: [now(-30 * day), now(day)],
        before: [now(), now(-89 * day)],
      }),
      'as a member': asMember,
      'as a member of a quiet project': asRare,
      'as a member, rare status': { ...asMember, query: { status: 'timed_out' } },
      'common project, rare skill': { query: { ...inBusy, skill: 'rare' } },
      'common project, rare status': { query: { ...inBusy, status: 'timed_out' } },
      'common project, last day': { query: { ...inBusy, since: now(-day) } },
      'rare project, common status': { query: { ...inQuiet, status: 'succeeded' } },
    },
    getRun: only(finished),
    followRun: only({ ...finished, query: { offset: 0 } }),
    cancelRun: only(running),
    attachRun: only({ ...(await running()), query: { columns: 120, rows: 32 } }),
    getUsage: {
      '': { query: { timeZone: 'Europe/Berlin' } },
      year: { query: { days: 366 } },
      ...filtered(ofRuns),
      'as a member': asMember,
    },

    ...(await oversightCalls(world)),
    ...(await setCalls(world)),

    listBudgets: { ...paged('listBudgets'), 'of a run': { query: inBusy }, 'as a member': asMember },
    createBudget: only({ body: { ...newBudget.body, ...inQuiet } }),
    updateBudget: only({ params: { budgetId }, body: { limitUsd: 1e6 } }),
    deleteBudget: only(async () => ({ params: { budgetId: (await api.createBudget(newBudget)).id } })),

    listSchedules: paged('listSchedules', { params: inBusy }),
    createSchedule: only(async () => newSchedule()),
    updateSchedule: only({ params: { ...inBusy, scheduleId: schedule.id }, body: { name: 'nightly' } }),
    deleteSchedule: only(async () => ({
      params: { ...inBusy, scheduleId: (await api.createSchedule(newSchedule())).id },
    })),
    previewSchedule: only({ query: { cron: '0 9 * * 1-5', timeZone: 'Europe/Berlin' } }),

    listTriggers: paged('listTriggers', { params: inBusy }),
    createTrigger: only(async () => newTrigger()),
    updateTrigger: only({ params: { ...inBusy, triggerId: trigger.id }, body: { name: 'hook' } }),
    rotateTriggerSecret: only({ params: { ...inBusy, triggerId: (await api.createTrigger(newTrigger())).id } }),
    deleteTrigger: only(async () => ({ params: { ...inBusy, triggerId: (await api.createTrigger(newTrigger())).id } })),
    listDeliveries: paged('listDeliveries', { params: { ...inBusy, triggerId: trigger.id } }),
    fireTrigger: only(async () => ({
      params: { triggerId: trigger.id },
      body: '{}',
      headers: deliveryHeaders(trigger.secret, '{}', fresh()),
    })),
  };
}
