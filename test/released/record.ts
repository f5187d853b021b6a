import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import Database from 'libsql';
import { onTestFinished } from 'vitest';
import { eventually, workshop as runShop, writeNotes } from '../run/workshop.ts';
import { linkedRunner } from '../runner/scripted-server.ts';
import { summary } from '../server/api/evaluation-summary.ts';
import { workshop as teamShop } from '../server/control/workshop.ts';
import { reported, reportOf } from '../server/inventory/reports.ts';
import { authorityIn } from '../signatures/authority.ts';
import { executable, skillText } from '../support/files.ts';
import { dumpDatabase, startPostgres } from '../support/postgres.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { skillArchive, startTeam } from '../support/server.ts';
import { furnish } from '../web/sample-team.ts';
import { askMachine, askServer, portable } from './questions.ts';

/** Uses this build as people do, and gives what it has stored, with its answers about that. */
export async function recordRelease() {
  return {
    machine: await recordMachine(),
    server: await recordSqlite(),
    postgres: await recordPostgres(),
    runner: await recordRunner(),
  };
}

async function recordMachine() {
  const shop = await runShop({ steps: [writeNotes, { text: 'Noted.' }] });
  const { machine, project } = shop;
  machine.github('acme/skills', {
    'skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Bash' }),
    'skills/pdf/split.sh': executable('#!/bin/sh\necho split\n'),
    'skills/mail/SKILL.md': skillText('mail'),
    'skills/quiz/SKILL.md': skillText('quiz', {
      body: 'Invoke the `tutor` skill, then read [the rules](../../rules.md).\n',
    }),
    'skills/tutor/SKILL.md': skillText('tutor'),
    'skills/drill/SKILL.md': skillText('drill', { body: 'Invoke the `timer` skill.\n' }),
    'skills/timer/SKILL.md': skillText('timer'),
    'rules.md': 'Be fair.\n',
  });
  const keys = authorityIn(`${machine.root}/keys`);
  keys.key('author');
  project.write({ 'own/signed/SKILL.md': skillText('signed') });
  const { id } = await shop.run(0, 'notes', '--model', 'made-up');
  for (const line of [
    'add acme/skills@pdf -a claude-code codex --accept',
    'add acme/skills@mail -a codex -g -y',
    'grant pdf --host files.invalid --read ~/.aws --script split.sh --act publish --accept',
    'add acme/skills@quiz -a claude-code -y',
    'add acme/skills@drill --exclude timer -a claude-code -y',
    `sign own/signed --key ${keys.path('author.key')}`,
    'add ./own/signed -a claude-code -y',
    'grant notes --host notes.invalid',
  ])
    await succeeds(project.run(...line.split(' ')));
  project.write({ '.claude/skills/tutor/more.md': 'Ours.\n' });
  await succeeds(project.run('patch', 'tutor', '-y'));

  shop.state.write({ [`${id}/tmux.sock`]: null });
  const folder = project.path.slice(machine.root.length + 1);
  const kept =
    /\/(\.agents|\.claude\/skills|own|skill-patches|approvals|signatures|scopes|guard\/skills)\/|lock\.json$|\/runs\/[^/]+\/(record|log|report|changes)/;
  const files = filesOf(machine, ['home/.agents', 'home/.local/state', folder], kept);
  const recorded = { folder, id, files, answers: await askMachine(project, id) };
  return JSON.parse(portable(machine.root, folder, JSON.stringify(recorded)));
}

/** A paired runner with two finished runs, of which the server has acknowledged one. */
async function recordRunner() {
  const { machine, place, url, ask, send, ending, runner } = await linkedRunner({
    steps: [{ text: 'First.' }, { text: 'Second.' }],
  });
  const endings = {};
  for (const runId of ['acknowledged', 'owed']) {
    await ask('startRun', { runId, project: place, skill: 'notes' });
    endings[runId] = await ending(runId);
  }
  send({ type: 'ack', runId: 'acknowledged', receipt: endings['acknowledged'].receipt });
  const stored = () => filesOf(machine, ['home/.local/state/skillmoat/runner'], /./);
  await eventually(() => Object.keys(stored()).join()).toContain('closed/acknowledged');
  await runner.stop();
  const results = { acknowledged: endings['acknowledged'].result, owed: endings['owed'].result };
  const runs = ['acknowledged', 'owed'].flatMap((id) =>
    ['record.json', 'log.jsonl'].map((file) => `home/.local/state/skillmoat/runs/${id}/${file}`),
  );
  const files = { ...stored(), ...Object.fromEntries(runs.map((path) => [path, machine.folder('.').read(path)])) };
  return JSON.parse(JSON.stringify({ files, results }).replaceAll(machine.root, '{root}').replaceAll(url, '{url}'));
}

function filesOf(machine, tops, kept) {
  return Object.fromEntries(
    tops
      .flatMap((top) => Object.entries(machine.folder(top).tree()).map(([path, file]) => [`${top}/${path}`, file]))
      .filter(([path]) => kept.test(path)),
  );
}

async function recordSqlite() {
  const { data, keys, answers } = await useServer(scratch(), {});
  const database = new Database(`${data}/skillmoat.db`);
  database.prepare('vacuum into ?').run(`${data}/copy.db`);
  database.close();
  return { database: gzipSync(readFileSync(`${data}/copy.db`)).toString('base64'), keys, answers };
}

/** The database as SQL, and the file that `admin backup` makes of it. */
async function recordPostgres() {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const [machine, env] = [scratch(), { DATABASE_URL: await postgres.createDatabase() }];
  const { data, keys, answers } = await useServer(machine, env);
  const dump = gzipSync(dumpDatabase(env.DATABASE_URL)).toString('base64');
  await succeeds(machine.project.runWith({ env }, 'admin', 'backup', 'team.backup', '--data', data));
  return { dump, backup: readFileSync(machine.project.join('team.backup'), 'base64'), keys, answers };
}

async function useServer(machine, env) {
  const team = await startTeam(machine, { env, args: ['--no-runner'] });
  await furnish(team);
  const { admin, params, ...shop } = await teamShop(team);
  await shop.finish(await shop.start(), { costUsd: 0.25 });
  await shop.member('viewer');
  const terms = { name: 'nightly', run: { skill: 'summary' } };
  await admin.createSchedule({ params, body: { ...terms, cron: '0 0 1 1 *', enabled: false } });
  await admin.createTrigger({ params, body: terms });
  await admin.createBudget({ body: { ...params, period: 'month', limitUsd: 5, action: 'stop' } });
  await governSkills(team);
  const answers = await askServer(team.url);
  await team.stop();
  return { data: team.data, keys: readFileSync(`${team.data}/keys.json`, 'utf8'), answers };
}

async function governSkills({ admin: { api, id: userId } }) {
  const name = 'release-notes';
  await api.addToGroup({ body: { group: 'writers', userId } });
  await api.createSet({ body: { name: 'writing', required: false, skills: [name], groups: ['writers'] } });
  await api.chooseSet({ params: { name: 'writing' }, body: { taken: true } });
  // Or the machine's report would one day expire.
  await api.setRetention({ body: { silentMachineDays: null, backupDays: 3650 } });
  await api.setInventorySettings({ body: { enabled: true } });
  await api.reportInventory({ body: reportOf('laptop', [reported('pdf')]) });
  await api.createWebhook({
    body: { name: 'chat', url: 'https://chat.invalid/hook', format: 'chat', events: ['revocation'] },
  });
  const upstream = JSON.stringify({ source: 'acme/skills', sourceType: 'github', commit: 'a'.repeat(40) });
  await api.submitSkill({
    params: { name: 'copied' },
    query: { upstream, needs: name },
    body: await skillArchive('copied'),
  });
  const { digest, version } = await api.getSkill({ params: { name } });
  const evaluation = {
    agent: 'codex',
    model: null,
    against: null,
    repeat: 1,
    ranAt: '2026-01-02T03:04:05.000Z',
    summary,
  };
  await api.attachEvaluation({ params: { name, version }, body: { digest, evaluation } });
}
