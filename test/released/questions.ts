import { createHash } from 'node:crypto';
import { succeeds } from '../support/scratch.ts';
import { cookieClient, password } from '../support/server.ts';

/** What the locks, approvals, grants and a run's record say. */
export async function askMachine(project, runId) {
  const answers = {};
  const lines = ['list -a claude-code', 'list -g', 'grant pdf', 'grant notes', `runs show ${runId}`];
  for (const line of lines) answers[line] = (await succeeds(project.run(...line.split(' '), '--json'))).json();
  // Without the stored approval, this is refused.
  answers['install'] = (await succeeds(project.run('install', '--offline', '--frozen', '--json'))).json()[0].status;
  answers['runs logs'] = (await succeeds(project.run('runs', 'logs', runId, '--json'))).stdout;
  return answers;
}

/** What a server holds, as an admin with a password sees it, less whatever depends on today's date or on the scanner. */
export async function askServer(url) {
  const { api } = cookieClient(url);
  await api.signIn({ body: { email: 'security@example.invalid', password } });
  const [project] = (await api.listProjects({})).items;
  const [params, skill] = [{ projectId: project.id }, { name: 'release-notes' }];
  const only = ({ items }, ...keys) => items.map((item) => keys.map((key) => item[key] ?? null));
  const archive = await api.pullAccountSkill({ params: skill });
  return {
    members: only(await api.listMembers({}), 'id', 'email', 'role'),
    policy: await api.getPolicy(),
    accountSkills: await api.listAccountSkills({}),
    archive: Buffer.from(archive).toString('base64'),
    versions: only(await api.listSkillVersions({ params: skill }), 'version', 'digest', 'status'),
    reviews: await api.listReviews({ params: skill }),
    revocations: await api.listRevocations({}),
    project: [project.name, project.path],
    projectMembers: await api.listProjectMembers({ params }),
    runs: await api.listRuns({}),
    schedules: await api.listSchedules({ params }),
    triggers: only(await api.listTriggers({ params }), 'id', 'name', 'run'),
    budgets: only(await api.listBudgets({}), 'id', 'limitUsd', 'action'),
    sets: await api.listSets(),
    groups: await api.listGroups(),
    retention: Object.entries(await api.getRetention()).filter(([key]) => key.endsWith('Days')),
    upstreams: await upstreamsOf(api),
    webhooks: only(await api.listWebhooks(), 'id', 'name', 'events'),
    machines: only(await api.listMachines({}), 'id', 'name'),
    installs: only(await api.listInventorySkills({}), 'name'),
    evaluations: await api.listEvaluations({
      params: { ...skill, version: (await api.getSkill({ params: skill })).version },
    }),
    oldestAudit: (await api.listAudit({ query: { limit: 500 } })).items.toReversed().slice(0, 20),
  };
}

async function upstreamsOf(api) {
  const { items } = await api.listScans({ query: { status: 'pending' } });
  const pages = await Promise.all(
    items.map(({ name, version }) => api.getSkill({ params: { name }, query: { version } })),
  );
  return pages.flatMap(({ name, upstream, needs }) => (upstream ? { name, upstream, needs } : []));
}

/** Each text that depends on the machine's folder, and its stand-in. Some of the state is filed by the hash of a path. */
function standIns(root, folder) {
  const hashed = [
    `${folder}/skills-lock.json`,
    `${folder}/skills-lock.json\0pdf`,
    `${folder}/.agents/skills/notes`,
    'home/.agents/.skill-lock.json',
  ];
  return [
    ...hashed.map((path, index) => [
      createHash('sha256').update(`${root}/${path}`).digest('hex').slice(0, 32),
      `{key ${index}}`,
    ]),
    [root, '{root}'],
  ];
}

export const portable = (root, folder, text) =>
  standIns(root, folder).reduce((all, [real, standIn]) => all.replaceAll(real, standIn), text);

export const placed = (root, folder, text) =>
  standIns(root, folder).reduce((all, [real, standIn]) => all.replaceAll(standIn, real), text);
