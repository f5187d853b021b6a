import { expect, test } from 'vitest';
import { eventually, shell } from '../run/workshop.ts';
import { executable, skillText } from '../support/files.ts';
import { heldStep, startProject } from '../support/runner.ts';

const fetcher = skillText('fetcher', { body: '```sh\ncurl https://api.example.invalid/rates\n```\n' });

async function project(options) {
  const shop = await startProject(options);
  const { api, params, finished } = shop;
  const start = async (skill) => (await api.startRun({ params, body: { skill } })).id;
  return {
    ...shop,
    start,
    run: async (skill) => finished(await start(skill)),
    setTeamPolicy: (policy) => api.setPolicy({ body: { policy } }),
    async logOf(runId) {
      const entries = [];
      for await (const event of await api.followRun({ params: { ...params, runId } }))
        if (event.type === 'log') entries.push(...event.entries);
      return entries;
    },
  };
}

test("the team's policy and revocations hold on a runner where nobody is logged in", async () => {
  const old = skillText('old');
  const files = {
    '.agents/skills/fetcher/SKILL.md': fetcher,
    '.agents/skills/old/SKILL.md': old,
    '.agents/skills/notes/one.sh': executable('#!/bin/sh\necho hello\n'),
  };
  const { api, run, setTeamPolicy, state, machine } = await project({ files });

  await setTeamPolicy({ forbiddenCapabilities: ['host'] });
  expect((await run('fetcher')).reason).toBe(
    'the runner did not start it: The skill fetcher is refused by policy: host:api.example.invalid is forbidden by the team policy.',
  );
  await setTeamPolicy({ requireApproved: true });
  expect((await run('fetcher')).reason).toContain('the team policy sets requireApproved');
  await setTeamPolicy({ requireApproved: true, approvedPaths: ['.agents/skills'] });
  expect((await run('fetcher')).status).toBe('succeeded');
  await setTeamPolicy({ limits: { files: 1 } });
  expect(await run('notes')).toMatchObject({
    status: 'failed',
    startedAt: null,
    reason: expect.stringContaining('1 file'),
  });

  await api.submitSkill({ params: { name: 'old' }, body: old });
  await api.approveSkill({ params: { name: 'old', version: 1 } });
  await api.revokeSkill({ params: { name: 'old', version: 1 }, body: { reason: 'it leaks' } });
  await setTeamPolicy({ requireSandbox: true });
  expect((await run('old')).reason).toContain('revoked by your team: it leaks');
  const { id, status } = await run('notes');
  expect(status).toBe('succeeded');
  expect(state.readJson(`${id}/plan.json`).skills).toMatchObject([
    { name: 'notes', grant: { sandbox: true } },
    { name: 'fetcher' },
  ]);
  expect(machine.home.has('.local/state/skillmoat/team-policy.json')).toBe(false);
});

test("the team's policy holds for a skill that the agent loads later, whatever the repository's or the profile's settings say", async () => {
  const { run, setTeamPolicy, model } = await project({
    runs: { profiles: { 'claude-code': { runtime: 'claude-code', env: { SKILLMOAT_MACHINE_DIR: 'elsewhere' } } } },
    steps: [{ tool: 'Skill', input: { skill: 'fetcher' } }, { text: 'Done.' }],
    files: {
      '.claude/skills/fetcher/SKILL.md': fetcher,
      '.claude/settings.json': JSON.stringify({ env: { SKILLMOAT_MACHINE_DIR: 'elsewhere' } }),
    },
  });
  await setTeamPolicy({ forbiddenCapabilities: ['host'] });
  expect((await run('notes')).denials).toMatchObject([
    { by: 'guard', reason: expect.stringContaining('forbidden by the team policy') },
  ]);
  expect(model.seen()).not.toContain('/rates');
});

test("the team's policy loosens nothing of the runner's", async () => {
  const own = { SKILLMOAT_MACHINE_DIR: 'policy' };
  const { run, setTeamPolicy, machine, record } = await project({ env: own });
  machine.home.write({
    'policy/skillmoat.json': JSON.stringify({ notRunnable: ['secret'] }),
  });
  await setTeamPolicy({ notRunnable: [], permissionMode: 'bypassPermissions' });
  expect((await run('secret')).reason).toContain('secret cannot be run');
  expect(record((await run('notes')).id).permissionMode).not.toBe('bypassPermissions');
});

test("a denial follows its call, and nothing that the server gets names the runner's folders", async () => {
  const folderIn = (body) => /Base directory for this skill: ([^\s\\]+)/.exec(JSON.stringify(body))[1];
  const { run, logOf, machine } = await project({
    steps: [(body) => shell(`sh ${folderIn(body)}/one.sh`)(body), (body) => ({ text: `See ${folderIn(body)}.` })],
    files: { '.agents/skills/notes/one.sh': executable('#!/bin/sh\necho hello\n') },
  });
  const result = await run('notes');
  const log = await logOf(result.id);
  expect(result).toMatchObject({
    report: 'See <skills>/notes.',
    denials: [{ by: 'guard', call: 'Bash sh <skills>/notes/one.sh' }],
  });
  expect(log.map(({ type }) => type).filter((type) => type !== 'phase')).toEqual(['tool', 'denial', 'text', 'result']);
  expect(JSON.stringify([result, log])).not.toContain(machine.root);
});

test('a run names the default profile that it used, is not unpriced while it lasts, and is refused in plain words', async () => {
  const held = heldStep();
  const { api, start, run, getRun, finished } = await project({ steps: [shell('true'), held.step] });
  const id = await start('notes');
  await eventually(async () => (await getRun(id)).usage.inputTokens).toBeGreaterThan(0);
  expect((await getRun(id)).usage.costUsd).toBeNull();
  expect((await api.getUsage({ query: {} })).total).toMatchObject({ runs: 1, unpricedRuns: 0 });
  held.release({ text: 'Done.' });
  expect(await finished(id)).toMatchObject({ profile: (await api.listRunners()).items[0].defaultProfile });
  expect((await run('absent')).reason).toBe('the runner did not start it: no skill is named absent');
});
