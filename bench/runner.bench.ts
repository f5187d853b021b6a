// What a runner does for a project, timed through a real server, by how many skills the project and the source have.
// A folder of real skills can be given in place of generated ones.
import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeEnvironment } from '../test/support/agents.ts';
import { link, skillText } from '../test/support/files.ts';
import { cloneFromGitHub, startGitHub } from '../test/support/github.ts';
import { createMachine, type Machine } from '../test/support/machine.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { programs } from '../test/support/programs.ts';
import { startTeam, type Team } from '../test/support/server.ts';
import { generatedSkills } from './generated-skills.ts';
import { median, printHardware, printTable } from './measure.ts';

const realSkills = process.argv[2];

async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function until(isDone: () => Promise<unknown>): Promise<void> {
  while (!(await isDone())) await sleep(20);
}

async function measure(machine: Machine, { admin: { api } }: Team, count: number) {
  const { origin, clone } = cloneFromGitHub(
    machine,
    'acme/shop',
    { '.claude/skills': link('../.agents/skills') },
    'home/shop',
  );
  origin.folder('.agents').write(generatedSkills(count));
  if (realSkills) cpSync(realSkills, origin.join('.agents/skills'), { recursive: true });
  origin.commit();
  clone.git('pull', '-q');
  machine.github('acme/skills', { ...generatedSkills(count, 2), 'skills/fresh/SKILL.md': skillText('fresh') });
  await until(async () => (await api.listRunners()).items[0]?.status === 'online');
  const runnerId = (await api.listRunners()).items[0].id;
  const params = { projectId: (await api.createProject({ body: { name: 'shop', runnerId, path: clone.path } })).id };

  const inventory = () => api.refreshProjectSkills({ params });
  const inspect = () => api.inspectSkill({ params, body: { source: 'acme/skills', skill: 'fresh' } });
  const row = [await timed(inventory), await timed(inventory), await timed(inspect), await timed(inspect)];
  const previewId = (await inspect()).id;
  row.push(await timed(() => api.installSkill({ params, body: { previewId } })));
  const skills = (await inventory()).combined.length;

  const [starts, ends] = [[], []];
  for (let round = 0; round < 3; round++) {
    const { id: runId } = await api.startRun({ params, body: { skill: 'skill-0' } });
    const run = () => api.getRun({ params: { ...params, runId } });
    await until(async () => (await run()).phase === 'done');
    const { status, reason, createdAt, startedAt, finishedAt } = await run();
    if (status !== 'succeeded') throw new Error(`the run ended ${status}: ${reason}`);
    starts.push(Date.parse(startedAt) - Date.parse(createdAt));
    ends.push(Date.parse(finishedAt) - Date.parse(createdAt));
  }
  return [skills, ...row, median(starts), median(ends)];
}

const rows = [];
for (const count of realSkills ? [1] : [20, 200, 2000]) {
  const machine = createMachine();
  const [model, github] = [await startModelServer([]), await startGitHub(machine)];
  machine.folder('bin', { claude: link(programs.claude) });
  Object.assign(machine.env, claudeEnvironment(model.url));
  const team = await startTeam(machine);
  try {
    rows.push(await measure(machine, team, count));
  } finally {
    await team.stop();
    model.close();
    github.close();
    machine.dispose();
  }
}
printHardware();
printTable([
  ['skills', 'inventory cold, ms', 'warm', 'inspect cold', 'warm', 'install', 'run started', 'ended'],
  ...rows,
]);
