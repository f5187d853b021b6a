import { cpSync } from 'node:fs';
import { governing } from './governing.ts';
import type { Case, World } from './world.ts';

/** What has no case, and why. */
export const untimed = {
  ...Object.fromEntries(['add', 'install', 'list', 'check', 'update'].map((name) => [name, 'see bench install'])),
  run: 'see bench run',
  ...Object.fromEntries(['eval', 'evaluate()', 'forecastEvaluation()'].map((name) => [name, 'see bench eval'])),
  serve: 'see bench server',
  runner: 'it works until it is stopped; see bench replicas',
  'runner()': 'it works until it is stopped; see bench replicas',
  'runs attach': 'it lasts until the person detaches',
  'SkillmoatError()': 'a class',
};

export function casesOf(world: World): Case[] {
  return [reviewing, installing, writing, guarding, running, sharing, governing].flatMap((cases) => cases(world));
}

function reviewing({
  size,
  places: { source, project, stale, directory },
  machine,
  forgetReports,
  erase,
}: World): Case[] {
  const cold = { note: 'no reports', before: forgetReports };
  return [
    {
      place: directory,
      words: `find report --limit ${size}`,
      call: ['find', { query: 'report', limit: size }],
      before: () => erase(machine.home.join('.cache/skillmoat/searches')),
    },
    { ...cold, place: source, words: 'inspect acme/skills', call: ['inspect', { source: 'acme/skills' }] },
    { note: 'as HTML', place: source, words: `inspect acme/skills --html ../review.html` },
    { ...cold, place: source, words: 'scan skills', call: ['scan', { paths: ['skills'] }] },
    { note: 'what agents load', place: project, words: 'scan --sarif', call: ['scan'] },
    { place: stale, words: 'diff', call: ['diff'] },
    { place: source, words: 'use acme/skills@skill-7 -y', call: ['use', { source: 'acme/skills@skill-7', yes: true }] },
    { place: project, words: 'catalog', call: ['catalog'] },
    { note: 'one agent', place: project, words: 'catalog -a codex', call: ['catalog', { agent: 'codex' }] },
    { place: project, words: 'doctor', call: ['doctor'] },
    { place: project, words: 'completion zsh' },
    { note: 'names', place: project, words: 'completion --installed' },
  ];
}

function installing({ places: { source, project, stale, packaged }, machine, names, run, erase }: World): Case[] {
  const spare = () => (source(), { folder: machine.repository('spare') });
  const empty = ({ folder }) => erase(...['.agents', '.claude', 'skills-lock.json'].map((name) => folder.join(name)));
  const fill = (place) => run(place, 'add', 'acme/skills', '-a', 'claude-code', 'codex', '-y');
  const switching = (note, chosen): Case[] =>
    [false, true].map((enabled) => ({
      note: `${note}, ${enabled ? 'on' : 'off'}`,
      place: project,
      words: `${enabled ? 'enable' : 'disable'} ${chosen.join(' ')}`,
      call: ['switchSkills', { names: chosen, enabled }],
      [enabled ? 'before' : 'after']: (place) => run(place, enabled ? 'disable' : 'enable', ...chosen),
    }));
  const cache = machine.home.join('.cache/skillmoat');
  const copied = async () => ({ ...(await project()), env: { XDG_CACHE_HOME: machine.home.join('copy') } });
  return [
    { place: spare, call: ['add', { source: 'acme/skills', agents: ['codex'], yes: true }], before: empty },
    { place: project, call: ['install'], before: ({ folder }) => erase(folder.join('.agents')) },
    { place: project, call: ['list'] },
    { place: project, call: ['check'] },
    {
      place: stale,
      call: ['update', { yes: true }],
      after: (place) => (empty(place), place.folder.write({ 'skills-lock.json': place.lock }), run(place, 'install')),
    },
    {
      note: 'one',
      place: project,
      words: 'remove skill-7 -y',
      call: ['remove', { skills: ['skill-7'], yes: true }],
      after: fill,
    },
    {
      note: 'all',
      place: spare,
      words: 'remove --all',
      call: ['remove', { skills: ['*'], yes: true }],
      before: fill,
    },
    ...switching('one', ['skill-7']),
    ...switching('a tenth', names.slice(0, names.length / 10)),
    { place: packaged, words: 'sync -a codex -y', call: ['sync', { agents: ['codex'], yes: true }], before: empty },
    { place: project, words: 'cache show', call: ['showCache'] },
    {
      place: copied,
      words: 'cache prune --all',
      call: ['pruneCache', { olderThanDays: 0 }],
      before: () => cpSync(cache, machine.home.join('copy/skillmoat'), { recursive: true }),
    },
  ];
}

function writing({ size, places: { source, draft }, erase }: World): Case[] {
  const registry = 'acme/registry';
  const manifest = `---\nname: a\ndescription: b\nmetadata:\n${Array.from({ length: size }, (_, key) => `  k${key}: v\n`).join('')}---\n`;
  return [
    {
      place: source,
      words: 'init skills/new',
      call: ['init', { path: 'skills/new' }],
      after: ({ folder }) => erase(folder.join('skills/new')),
    },
    { place: source, words: 'validate', call: ['validate'] },
    { note: 'files of one skill', place: draft, words: 'validate', call: ['validate'] },
    { place: source, words: 'pack skills -o ../site', call: ['pack', { paths: ['skills'], out: '../site' }] },
    { place: draft, words: `publish --registry ${registry} -y`, call: ['publish', { registry }] },
    { place: source, call: ['parseManifest', () => Buffer.from(manifest)] },
  ];
}

function guarding({ places: { project }, run }: World): Case[] {
  const skill = 'skill-7';
  const host = { skill, capabilities: [{ kind: 'host', value: 'example.invalid' }] };
  const first = (...words) => ({ place: project, before: (place) => run(place, ...words) });
  const switched = (name): Case[] => [
    { ...first(name, 'off'), words: `${name} on`, call: [`${name}On`] },
    { ...first(name, 'on'), words: `${name} status`, call: [`${name}Status`] },
    { ...first(name, 'on'), words: `${name} off`, call: [`${name}Off`] },
  ];
  return [
    ...switched('guard'),
    ...switched('bridge'),
    { place: project, words: 'guard log', call: ['guardLog'] },
    { note: 'show', place: project, words: `grant ${skill}`, call: ['showGrant', { skill }] },
    { ...first('revoke', skill), words: `grant ${skill} --host example.invalid`, call: ['grant', host] },
    {
      ...first('grant', skill, '--host', 'example.invalid'),
      words: `revoke ${skill} --host example.invalid`,
      call: ['revoke', host],
    },
    {
      ...first('grant', skill, 'scripts/report.sh'),
      words: `exec ${skill} scripts/report.sh skills-lock.json`,
      call: ['exec', { skill, script: 'scripts/report.sh', args: ['skills-lock.json'], stdio: 'ignore' }],
    },
  ];
}

function running({ places: { history }, run }: World): Case[] {
  const byId = ({ id }) => ({ id });
  return [
    {
      place: history,
      call: ['startRun', { skill: 'notes', profile: 'claude-code' }],
      after: (place, { id }) => run(place, 'runs', 'logs', id, '--follow'),
    },
    { place: history, words: 'runs list', call: ['listRuns'] },
    { place: history, words: ({ id }) => `runs show ${id}`, call: ['getRun', byId] },
    { place: history, words: ({ id }) => `runs logs ${id}`, call: ['followRun', byId] },
    { place: history, call: ['waitForRun', byId] },
    {
      place: history,
      before: async ({ hang }) => ({ id: await hang() }),
      words: ({ id }) => `runs cancel ${id}`,
      call: ['cancelRun', byId],
    },
  ];
}

function sharing({ places: { account, backup, draft }, machine, run, erase }: World): Case[] {
  let made = 0;
  const signedOut = async () => ({ ...(await account()), env: { XDG_CONFIG_HOME: machine.home.join('signed-in') } });
  const login = ({ team }) => `login ${team.url} --token ${team.admin.token}`;
  const uploading = {
    place: async () => ({ ...(await draft()), env: (await account()).env }),
    before: ({ folder }) => void folder.write({ 'references/0.md': `Revision ${made++}\n` }),
  };
  const newcomer = async () => {
    const [{ env }, folder] = [await account(), machine.folder('newcomer')];
    return { folder, env: { ...env, HOME: folder.path } };
  };
  const admin = '--email admin@example.invalid --data data';
  return [
    { place: signedOut, words: login, call: ['login', ({ team }) => ({ url: team.url, token: team.admin.token })] },
    { place: signedOut, before: (place) => run(place, ...login(place).split(' ')), words: 'logout', call: ['logout'] },
    { place: account, words: 'account list', call: ['listAccountSkills'] },
    { note: 'unchanged', place: account, words: 'account sync -y', call: ['syncAccount'] },
    {
      note: 'all new',
      place: async () => ({ ...(await account()), env: {} }),
      before: async (place) => void (place.env = (await place.team.member()).env),
      words: 'account sync -y',
    },
    {
      place: newcomer,
      before: ({ folder }) => erase(...['.local', '.cache', '.agents', '.claude'].map((name) => folder.join(name))),
      words: 'provision -a claude-code codex -y',
      call: ['provision', { agents: ['claude-code', 'codex'], yes: true }],
    },
    { ...uploading, words: 'publish --team -y', call: ['publishToTeam'], note: 'to the team' },
    { ...uploading, words: 'account push', call: ['pushAccountSkill'] },
    {
      place: uploading.place,
      before: (place) => run(place, 'account', 'push'),
      words: 'account pull manual ../pulled',
      call: ['pullAccountSkill', { name: 'manual', path: '../pulled' }],
      after: ({ folder }) => erase(folder.join('../pulled')),
    },
    {
      place: uploading.place,
      before: (place) => run(place, 'account', 'push'),
      words: 'account delete manual -y',
      call: ['deleteAccountSkill', { name: 'manual' }],
    },
    { place: backup, words: () => `admin create --email ${made++}@example.invalid --data data` },
    { place: backup, words: `admin reset-password ${admin}` },
    { place: backup, words: () => `admin backup again-${made++} --data data` },
    { place: backup, words: 'admin restore -y saved --data restored', before: ({ empty }) => empty('restored') },
    { place: backup, words: 'admin rotate-key --data data' },
    { place: backup, call: ['serve', { data: 'data', port: 0 }], after: (_place, server) => server.stop() },
  ];
}
