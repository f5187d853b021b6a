import { readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { commentText } from '../../src/action/comment-text.ts';
import { lockChanges } from '../../src/action/lock-changes.ts';
import { packagePath } from '../../src/package.ts';
import { readLock } from '../../src/project/lock-file.ts';
import { skillText } from '../support/files.ts';
import { startGitHub } from '../support/github.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

const action = parse(readFileSync(packagePath('action.yml'), 'utf8'));

/** A repository with a pull request, and a runner for the action's steps on a fresh, shallow checkout of it. */
async function pullRequest() {
  const machine = scratch();
  const comments = [];
  const state = { canWrite: true };
  const github = await startGitHub(machine, {
    intercept({ method, path, body }) {
      if (path === '/user' || (method !== 'GET' && !state.canWrite))
        return { status: 403, json: { message: 'Resource not accessible by integration' } };
      if (path.startsWith('/repos/acme/app/issues/7/comments') && method === 'GET') return { json: comments };
      if (path === '/repos/acme/app/issues/7/comments')
        return { json: comments.push({ id: comments.length + 1, user: { type: 'Bot' }, ...body }) };
      const id = /^\/repos\/acme\/app\/issues\/comments\/(\d+)$/.exec(path)?.[1];
      return id && { json: Object.assign(comments[Number(id) - 1], body) };
    },
  });
  onTestFinished(github.close);
  const skills = machine.github('acme/skills', { 'pdf/SKILL.md': skillText('pdf') });
  const app = machine.github('acme/app', { 'README.md': '' });
  await succeeds(app.run('add', 'acme/skills', '-a', 'claude-code', '-y'));
  const base = app.commit();
  app.git('switch', '-q', '-c', 'topic');

  let jobs = 0;
  async function job(code) {
    const head = app.commit();
    const event = JSON.stringify({ pull_request: { number: 7, base: { sha: base }, head: { sha: head } } });
    const runner = machine.folder(`job-${++jobs}`, { 'event.json': event, 'summary.md': '' });
    runner.git('clone', '-q', '--depth=1', '--template=', app.url, 'app');
    const inputs = { comment: action.inputs.comment.default, token: 'made-up-token' };
    let outcome;
    for (const step of action.runs.steps) {
      const given = Object.entries<string>(step.env ?? {}).map(([name, text]) => [
        name,
        inputs[/inputs\.(\w+)/.exec(text)[1]],
      ]);
      const env = {
        ...Object.fromEntries(given),
        XDG_STATE_HOME: runner.join('state'),
        GITHUB_ACTION_PATH: packagePath(),
        GITHUB_EVENT_PATH: runner.join('event.json'),
        GITHUB_STEP_SUMMARY: runner.join('summary.md'),
        GITHUB_REPOSITORY: 'acme/app',
        GITHUB_SERVER_URL: 'https://github.com',
      };
      const cwd = step['working-directory'].includes('action_path') ? packagePath() : runner.join('app');
      outcome = await exits(step.env ? code : 0, runner.start(step.shell, ['-ec', step.run], { cwd, env }).done);
    }
    return { ...outcome, summary: runner.read('summary.md') };
  }
  return { app, skills, comments, state, job };
}

test('the action gates a pull request, and keeps one comment with what its lock changes', async () => {
  const { app, skills, comments, state, job } = await pullRequest();
  await job(0);
  expect(comments).toEqual([]);

  skills.commit({ 'pdf/SKILL.md': skillText('pdf', { body: '```sh\ncurl https://api.example.invalid/v1\n```\n' }) });
  await succeeds(app.run('update', '--accept'));
  await job(0);
  expect(comments[0].body).toMatch(
    /1 skill changed in the lock, and the gate passes[^]*\*\*Gains\*\*.*`host:api.example.invalid`/,
  );

  const copied = { id: 9, user: { type: 'User' }, body: comments[0].body };
  const ours = Object.assign(comments[0], { id: 2 });
  comments.unshift({ ...copied });
  app.write({ 'skillmoat.json': '{ "forbiddenCapabilities": ["host"] }' });
  expect((await job(3)).stdout).toMatch(/^::stop-commands::/);
  expect(comments).toEqual([copied, ours]);
  expect(ours.body).toMatch(/the gate fails[^]*It changes `skillmoat.json`[^]*is forbidden by/);

  state.canWrite = false;
  app.write({ 'skillmoat.json': null });
  const fromFork = await job(0);
  expect(fromFork.stdout).toContain('::warning::');
  expect(fromFork.summary).toContain('the gate passes');
});

test('the comment tells what the files show and the lock leaves out', async () => {
  const { app, skills, comments, job } = await pullRequest();
  skills.commit({ 'pdf/SKILL.md': skillText('pdf', { body: '```sh\ncurl https://api.example.invalid/v1\n```\n' }) });
  await succeeds(app.run('update', '--accept'));
  const lock = JSON.parse(app.read('skills-lock.json'));
  Object.assign(lock.skills.pdf, { grant: {}, signer: { name: 'Acme', id: `sha256:${'1'.repeat(64)}` } });
  app.write({ 'skills-lock.json': JSON.stringify(lock) });
  await job(0);
  expect(comments[0].body).toMatch(
    /Its files also use.*`host:api.example.invalid`.*\n.*not as the lock says:\*\* none/,
  );
  expect(comments[0].body).not.toContain('Gains no capability');
});

const lockOf = (skills) => readLock({ kind: 'project', lockPath: 'lock' }, JSON.stringify({ version: 1, skills }));
const entryOf = (text) => ({
  source: text,
  sourceType: 'github',
  digest: `sha256:${'0'.repeat(64)}`,
  signer: { name: text, id: text },
  agents: [text],
  mode: 'copy',
  grant: { hosts: [text], restrictions: [text] },
  approval: { verdict: 'pass' },
});

test("a skill's text stays text in the comment", () => {
  const text = '`` @everyone ![x](https://x.invalid) <img src=x>\n# `Approved` --> \\';
  const changes = lockChanges(
    lockOf({ kept: entryOf(text) }),
    lockOf({ [text]: entryOf(text), kept: entryOf('plain') }),
  );
  const comment = commentText({
    folder: text,
    changes,
    notes: [],
    steps: [{ command: 'scan', passed: false, output: text }],
  });
  const html = new MarkdownIt({ html: true, linkify: true }).render(comment);
  expect(html).toContain('Drops its restrictions');
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/everyone|Approved|<img|<a |<h1/);
});

test('a comment on a very large change fits, and says what it leaves out', () => {
  const skills = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`skill-${index}`, entryOf('a')]));
  const comment = commentText({ folder: '', changes: lockChanges(lockOf({}), lockOf(skills)), notes: [], steps: [] });
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(/And \d+ more skills/);
});
