import { onTestFinished } from 'vitest';
import { eventually, workshop } from '../run/workshop.ts';
import { executable, link, skillText } from './files.ts';
import { programs } from './programs.ts';
import { serve, startTeam } from './server.ts';
import { startSite } from './site.ts';

/**
 * A runner's machine, cleared when the test ends. Beside all that `workshop` has (a clone of acme/shop with the skill
 * `notes`, the real agents, a model that takes `steps`, a stand-in GitHub), it has the repository acme/skills with `pdf`
 * and `slides`, and a directory that lists them. `policy` and `runs` are sections of its settings.
 */
export async function runnerMachine({ policy = {}, runs = {}, ...options }: Record<string, object> = {}) {
  const shop = await workshop(options);
  const { machine } = shop;
  const source = machine.github('acme/skills', {
    'skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Read Write', body: 'Summarise: $ARGUMENTS\n' }),
    'skills/pdf/scripts/pages.sh': executable('#!/bin/sh\necho 3\n'),
    'skills/pdf/shared.md': link('../../README.md'),
    'skills/slides/SKILL.md': skillText('slides'),
    'README.md': '# Skills\n',
  });
  const skills = ['pdf', 'slides'].map((name) => ({ id: `acme/skills/${name}`, name, installs: 1200 - name.length }));
  const directory = await startSite({ '/api/search': { skills } });
  machine.env.SKILLS_API_URL = directory.url;
  const setPolicy = (runner) =>
    machine.home.write({
      '.config/skillmoat/settings.json': JSON.stringify({
        runs,
        runner: { folders: [shop.project.join('..')], ...runner },
      }),
    });
  setPolicy(policy);

  return {
    ...shop,
    source,
    directory,
    setPolicy,
    /** Runs the built `skillmoat runner`, and resolves once it is online. */
    async startRunner(...args) {
      const runner = machine.home.start(process.execPath, [programs.skillmoat, 'runner', '--json', ...args]);
      const stop = (signal: NodeJS.Signals = 'SIGTERM') => (runner.child.kill(signal), runner.done);
      onTestFinished(() => stop('SIGKILL').then(() => {}));
      await new Promise((resolve, reject) => {
        runner.child.stdout.on('data', () => runner.output.stdout.includes('"online"') && resolve(undefined));
        runner.done.then(({ stderr }) => reject(new Error(`the runner did not connect:\n${stderr}`)), reject);
      });
      return { ...runner, stop };
    },
  };
}

/**
 * A `runnerMachine` with a real server, on whose built-in runner acme/shop is the project `shop`.
 * `env` is added to the server's, and `prepare` gets the machine before the server starts.
 *
 * @example
 * const { team, params, github } = await startProject({ steps: [{ text: 'All done.' }] });
 * await team.admin.api.startRun({ params, body: { skill: 'notes' } });
 */
export async function startProject({ env, prepare, ...options }: Record<string, object> = {}) {
  const shop = await runnerMachine(options);
  if (prepare instanceof Function) prepare(shop);
  const team = await startTeam(shop.machine, { env });
  let server: Pick<typeof team, 'stop'> = team;
  onTestFinished(() => server.stop().then(() => {}));
  const { api } = team.admin;
  const online = async () => (await api.listRunners()).items.filter(({ status }) => status === 'online');
  await eventually(online).toHaveLength(1);
  const [{ id: runnerId }] = await online();
  const { id: projectId } = await api.createProject({ body: { name: 'shop', runnerId, path: shop.project.path } });
  const params = { projectId };
  const getRun = (runId) => api.getRun({ params: { projectId, runId } });

  return {
    ...shop,
    team,
    api,
    runnerId,
    projectId,
    params,
    getRun,
    /** The run as the server has it, once it is over. */
    async finished(runId) {
      await eventually(async () => (await getRun(runId)).phase).toBe('done');
      return getRun(runId);
    },
    /** Kills the server outright. The result starts it again, on the same port. */
    async killServer() {
      await server.stop('SIGKILL');
      return async () => void (server = await serve(shop.machine, { env, port: Number(new URL(team.url).port) }));
    },
  };
}

/** A step of the model that comes only once the test calls `release` with it. `reached` resolves when the agent asks. */
export function heldStep() {
  let release, reach;
  const answer = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) => (reach = resolve));
  return { step: () => (reach(), answer), reached, release };
}
