import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isRunning, processIdentity } from '../../src/files/process-identity.ts';
import { executable, skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { eventually, hang, runtimes, shell, workshop, writeNotes } from './workshop.ts';

describe.each(runtimes)('with %s', (runtime) => {
  const notes = ['notes', '--profile', runtime];

  test('a report keeps the text and the diff against origin, and leaves nothing behind', async () => {
    const shop = await workshop({ steps: [writeNotes, { text: 'Wrote the notes.' }] });
    const newest = shop.origin.commit({ 'later.txt': 'later\n' });
    shop.project.write({ 'README.md': 'unsaved\n' });
    const words = '$(touch pwned) `id` ; --help "x"';
    const record = await shop.run(0, ...notes, words);

    expect(record).toMatchObject({
      status: 'succeeded',
      runtime,
      baseCommit: newest,
      branch: `run/${record.id}-notes`,
      report: 'Wrote the notes.',
      changedFiles: ['notes.txt'],
      pullRequest: null,
      usage: { inputTokens: 200, outputTokens: 40, costUsd: runtime === 'codex' ? null : expect.closeTo(0.0016, 4) },
    });
    expect(shop.model.seen()).toContain('Take notes on:');
    expect(shop.model.seen()).toContain(JSON.stringify(words).slice(1, -1));
    expect(shop.model.seen()).toContain(`.wt-shop-run-${record.id}`);
    shop.expectNothingLeft();
    expect(shop.project.git('status', '--short')).toBe('M README.md');
    shop.project.git('apply', record.patchFile);
    expect(shop.project.read('notes.txt')).toBe('noted\n');

    const { stdout } = await succeeds(shop.project.run('runs', 'logs', record.id));
    expect(stdout).toMatch(/== working\n[^]*> Bash echo noted > notes.txt\n {2}Wrote the notes.\n[^]*== succeeded\n$/);
  });

  test('a pull request is one commit past the hooks, and its worktree stays until it is merged', async () => {
    const shop = await workshop({ steps: [writeNotes, { text: 'Wrote the notes.' }] });
    const refuse = executable('#!/bin/sh\nexit 1\n');
    shop.project.write({ '.git/hooks/pre-commit': refuse, '.git/hooks/pre-push': refuse });
    const { id, branch, worktree, baseCommit, pullRequest } = await shop.run(0, ...notes, '--output', 'pr');

    const title = `chore(skill): notes run ${id}`;
    expect(shop.origin.git('log', '-1', '--format=%P %B', branch)).toBe(`${baseCommit} ${title}`);
    expect(shop.origin.git('diff', '--name-only', 'main', branch)).toBe('notes.txt');
    expect(shop.github.pullRequests).toMatchObject([
      { title, head: branch, base: 'main', body: 'Wrote the notes.', url: pullRequest.url },
    ]);
    await succeeds(shop.project.run('runs', 'list'));
    expect(existsSync(worktree)).toBe(true);
    shop.github.merge(1);
    expect((await shop.project.run('runs', 'show', id, '--json')).json()).toMatchObject({
      worktree: null,
      pullRequest: { state: 'merged' },
    });
    shop.expectNothingLeft();
  });

  test('a pull request with nothing in it succeeds with "no changes"', async () => {
    const shop = await workshop();
    expect(await shop.run(0, ...notes, '--output', 'pr')).toMatchObject({ reason: 'no changes', pullRequest: null });
    expect(shop.pushedBranches()).toEqual([]);
    shop.expectNothingLeft();
  });

  test('an API error fails the run, which keeps its changes and tokens and pushes nothing', async () => {
    const shop = await workshop({ steps: [writeNotes, { status: 401, message: 'the key is wrong' }] });
    const record = await shop.run(1, ...notes, '--output', 'pr');
    expect(record).toMatchObject({ status: 'failed', changedFiles: ['notes.txt'], usage: { inputTokens: 100 } });
    expect(record.reason).toMatch(/401|API key/);
    expect(shop.pushedBranches()).toEqual([]);
    shop.expectNothingLeft();
  });

  test('a cancelled run keeps its changes and pushes nothing', async () => {
    const shop = await workshop({ steps: [writeNotes, hang] });
    const id = await shop.detach(...notes, '--output', 'pr');
    await eventually(() => shop.model.requests.length).toBe(2);
    const agent = processIdentity(shop.pidOf(id, 'agent'));
    const { json } = await succeeds(shop.project.run('runs', 'cancel', id, '--json'));
    expect(json()).toMatchObject({ status: 'cancelled', changedFiles: ['notes.txt'] });
    expect(isRunning(agent)).toBe(false);
    expect(shop.pushedBranches()).toEqual([]);
    shop.expectNothingLeft();
  });

  test('a run that passes its timeout ends timed_out and pushes nothing', async () => {
    const shop = await workshop({ steps: [writeNotes, hang] });
    const record = await shop.run(1, ...notes, '--output', 'pr', '--timeout', '0.03');
    expect(record).toMatchObject({ status: 'timed_out', reason: 'it ran past 0.03 minutes' });
    expect(shop.pushedBranches()).toEqual([]);
    shop.expectNothingLeft();
  });

  test('a run that policy approved by its estimate is stopped at the threshold', async () => {
    const slowly = (body) => new Promise((resolve) => setTimeout(resolve, 100, writeNotes(body)));
    const shop = await workshop({
      steps: [...Array(5).fill(slowly), hang],
      files: { '.agents/skills/notes/SKILL.md': skillText('notes', { more: 'estimated-cost-usd: 0.001' }) },
      settings: { prices: { scripted: { input: 4, output: 20 } } },
    });
    shop.machine.home.write({ '.config/skillmoat/skillmoat.json': '{ "autoApproveCostUsd": 0.002 }' });
    const record = await shop.run(1, ...notes, '--model', runtime === 'codex' ? 'scripted' : 'opus');
    expect(record).toMatchObject({ status: 'failed', maxCostUsd: 0.002, reason: expect.stringContaining('$0.002') });
    expect(record.usage.costUsd).toBeGreaterThan(0.002);
  });

  test('a prompt that a hook blocks is a failure, though the agent exits 0', async () => {
    const shop = await workshop();
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo not today >&2; exit 2' }] }] };
    shop.machine.home.write({
      '.claude/settings.json': JSON.stringify({ hooks }),
      '.codex/hooks.json': JSON.stringify({ hooks }),
    });
    shop.configure({ profiles: { codex: { runtime: 'codex', args: ['--dangerously-bypass-hook-trust'] } } });
    expect(await shop.run(1, ...notes)).toMatchObject({ status: 'failed', reason: expect.stringContaining('blocked') });
    expect(shop.model.requests).toEqual([]);
  });
});

test('a skill that Claude Code does not load is a failure, though it exits 0', async () => {
  const shop = await workshop({
    settings: { profiles: { bare: { runtime: 'claude-code', args: ['--disable-slash-commands'] } } },
  });
  expect((await shop.run(1, 'notes', '--profile', 'bare')).reason).toContain('did not load the skill');
});

test('Codex is priced from the settings by the model that it really used', async () => {
  const shop = await workshop({ settings: { prices: { scripted: { input: 10, output: 50 } } } });
  expect(await shop.run(0, 'notes', '--profile', 'codex')).toMatchObject({
    model: 'scripted',
    usage: { costUsd: 0.002 },
  });
});

test("Claude Code's guess at the cost of a model that it does not know is not recorded", async () => {
  const shop = await workshop();
  expect(await shop.run(0, 'notes', '--model', 'home-made')).toMatchObject({
    model: 'home-made',
    usage: { costUsd: null },
  });
});

test("the agent's own commits and their trailers do not reach the pull request", async () => {
  const commit =
    'git checkout -q -b mine && git add -A && git commit -q -m Mine -m "Co-Authored-By: A <a@example.invalid>"';
  const shop = await workshop({ steps: [writeNotes, shell(commit), shell('echo more > more.txt')] });
  shop.machine.home.write({ '.claude/settings.json': '{ "permissions": { "allow": ["Bash"] } }' });
  const { branch, id, denials } = await shop.run(0, 'notes', '--output', 'pr');
  expect(denials).toEqual([]);
  expect(shop.origin.git('log', '--format=%B', `main..${branch}`)).toBe(`chore(skill): notes run ${id}`);
  expect(shop.origin.git('diff', '--name-only', 'main', branch)).toBe('more.txt\nnotes.txt');
});

test('a pull request that cannot be opened fails the run, which says that the branch is pushed', async () => {
  const shop = await workshop({
    steps: [writeNotes],
    intercept: () => ({ status: 401, json: { message: 'Bad credentials' } }),
  });
  const record = await shop.run(1, 'notes', '--output', 'pr');
  expect(record.reason).toMatch(/was pushed, but .*Bad credentials/);
  expect(shop.pushedBranches()).toEqual([record.branch]);
  shop.expectNothingLeft();
});

test('the worktree of a closed pull request is kept while it holds later work', async () => {
  const shop = await workshop({ steps: [writeNotes] });
  const worktree = shop.machine.folder((await shop.run(0, 'notes', '--output', 'pr')).worktree, {
    'mine.txt': 'mine\n',
  });
  shop.github.mark(1, 'CLOSED');
  expect((await shop.project.run('runs')).stderr).toContain('holds work that was not pushed');
  worktree.commit();
  expect((await shop.project.run('runs')).stderr).toContain('holds work that was not pushed');
  worktree.git('push', '-q', 'origin', 'HEAD');
  expect((await shop.project.run('runs')).stdout).toContain('/pull/1');
  shop.expectNothingLeft();
});

test('a record is capped, and the full patch and report stay in the folder', async () => {
  const many = 'for n in $(seq 250); do seq 300 > "é $n.txt"; done; head -c 999 /dev/urandom > a.bin';
  const shop = await workshop({ steps: [shell(many), { text: '€'.repeat(20_000) }] });
  const record = await shop.run(0, 'notes', '--profile', 'codex');
  expect(record).toMatchObject({
    changedFileCount: 251,
    patchTruncated: true,
    report: '€'.repeat(10_922),
    reportTruncated: true,
  });
  expect(record.changedFiles).toHaveLength(200);
  expect(record.changedFiles).toContain('é 1.txt');
  expect(shop.state.read(`${record.id}/report.md`)).toHaveLength(20_000);
  shop.project.git('apply', record.patchFile);
  expect(readFileSync(shop.project.join('a.bin'))).toHaveLength(999);
});

test('a worktree is kept if the patch cannot hold all that is in it', async () => {
  const nest = 'git init -q inner && cd inner && echo x > x.txt && git add . && git commit -qm X';
  const shop = await workshop({ steps: [shell(nest)] });
  const record = await shop.run(1, 'notes', '--profile', 'codex');
  expect(record.reason).toContain('the worktree was kept');
  expect(existsSync(`${record.worktree}/inner/x.txt`)).toBe(true);
});
