import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import Database from 'libsql';
import { workshop as runShop, writeNotes } from '../run/workshop.ts';
import { workshop as teamShop } from '../server/control/workshop.ts';
import { executable, skillText } from '../support/files.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { startTeam } from '../support/server.ts';
import { furnish } from '../web/sample-team.ts';
import { askMachine, askServer, portable } from './questions.ts';

/** Uses this build as people do, and gives what it has stored, with its answers about that. */
export async function recordRelease() {
  return { machine: await recordMachine(), server: await recordServer() };
}

async function recordMachine() {
  const shop = await runShop({ steps: [writeNotes, { text: 'Noted.' }] });
  const { machine, project } = shop;
  machine.github('acme/skills', {
    'skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Bash' }),
    'skills/pdf/split.sh': executable('#!/bin/sh\necho split\n'),
    'skills/mail/SKILL.md': skillText('mail'),
  });
  const { id } = await shop.run(0, 'notes', '--model', 'made-up');
  for (const line of [
    'add acme/skills@pdf -a claude-code codex --accept',
    'add acme/skills@mail -a codex -g -y',
    'grant pdf --host files.invalid --read ~/.aws --script split.sh --accept',
    'grant notes --host notes.invalid',
  ])
    await succeeds(project.run(...line.split(' ')));

  shop.state.write({ [`${id}/tmux.sock`]: null });
  const folder = project.path.slice(machine.root.length + 1);
  const kept =
    /\/(\.agents|\.claude\/skills|approvals|scopes|guard\/skills)\/|lock\.json$|\/runs\/[^/]+\/(record|log|report|changes)/;
  const files = ['home/.agents', 'home/.local/state', folder]
    .flatMap((top) => Object.entries(machine.folder(top).tree()).map(([path, file]) => [`${top}/${path}`, file]))
    .filter(([path]) => kept.test(path));
  const recorded = { folder, id, files: Object.fromEntries(files), answers: await askMachine(project, id) };
  return JSON.parse(portable(machine.root, folder, JSON.stringify(recorded)));
}

async function recordServer() {
  const team = await startTeam(scratch(), { args: ['--no-runner'] });
  await furnish(team);
  const { admin, params, ...shop } = await teamShop(team);
  await shop.finish(await shop.start(), { costUsd: 0.25 });
  await shop.member('viewer');
  const terms = { name: 'nightly', run: { skill: 'summary' } };
  await admin.createSchedule({ params, body: { ...terms, cron: '0 0 1 1 *', enabled: false } });
  await admin.createTrigger({ params, body: terms });
  await admin.createBudget({ body: { ...params, period: 'month', limitUsd: 5, action: 'stop' } });
  const answers = await askServer(team.url);
  await team.stop();
  const database = new Database(`${team.data}/skillmoat.db`);
  database.prepare('vacuum into ?').run(`${team.data}/copy.db`);
  database.close();
  return {
    database: gzipSync(readFileSync(`${team.data}/copy.db`)).toString('base64'),
    keys: readFileSync(`${team.data}/keys.json`, 'utf8'),
    answers,
  };
}
