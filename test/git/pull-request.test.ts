import { existsSync, utimesSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { hasChanges } from '../../src/git/changes.ts';
import { commitAll } from '../../src/git/commit.ts';
import { assertSignedIn } from '../../src/git/gh.ts';
import { gitHubRepository, originRepository } from '../../src/git/github-repository.ts';
import { branchOfOrigin, openPullRequest, pullRequestState } from '../../src/git/pull-request.ts';
import { pushBranch } from '../../src/git/push.ts';
import { addWorktree, defaultBase, fetchBase, removeWorktree, worktreePath } from '../../src/git/worktree.ts';
import { createContext } from '../../src/settings/context.ts';
import { executable } from '../support/files.ts';
import { cloneFromGitHub, startGitHub } from '../support/github.ts';
import { scratch } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

async function shop(options = {}) {
  const machine = scratch();
  const github = await startGitHub(machine, options);
  onTestFinished(github.close);
  const { origin, clone } = cloneFromGitHub(machine, 'acme/shop', { 'a.txt': 'a\n' });
  const context = createContext({ cwd: clone.path, env: machine.env });
  const worktreeFor = (name) => ({ repository: clone.path, path: worktreePath(clone.path, name), branch: `t/${name}` });
  const propose = async (more = {}, env = {}) => {
    const checkout = { cwd: clone.path, env: { ...machine.env, ...env } };
    const branch = await branchOfOrigin(checkout, 't/a');
    return openPullRequest(checkout, { ...branch, base: 'main', title: 'A', body: '', ...more });
  };
  return { machine, github, origin, clone, context, worktreeFor, propose };
}

test('removing a worktree leaves the process free for other work', async () => {
  const { machine, clone, context, worktreeFor } = await shop();
  const worktree = worktreeFor('large');
  await addWorktree(context, worktree, clone.git('rev-parse', 'HEAD'));
  machine.folder(worktree.path, { 'node_modules/a/b/c/d/e/f/index.js': '' });
  const removing = removeWorktree(context, worktree);
  // Each level of folders takes a turn of the event loop.
  await setImmediate();
  expect(existsSync(worktree.path)).toBe(true);
  await removing;
  expect(existsSync(worktree.path)).toBe(false);
});

test('a change goes from a worktree to a merged pull request, past hooks and without touching the checkout', async () => {
  const { machine, github, origin, clone, context, worktreeFor } = await shop();
  const refuse = executable('#!/bin/sh\nexit 1\n');
  clone.write({ '.git/hooks/pre-commit': refuse, '.git/hooks/pre-push': refuse, 'a.txt': 'mine\n' });
  const newest = origin.commit({ 'b.txt': 'b\n' });
  const worktree = worktreeFor('one');
  await addWorktree(context, worktree, await fetchBase(context, clone.path, await defaultBase(context, clone.path)));
  const checkout = { cwd: worktree.path, env: machine.env };
  expect(await commitAll(checkout, 'Nothing')).toBeUndefined();

  machine.folder(worktree.path, { 'c.txt': 'c\n' });
  await commitAll(checkout, 'Add c');
  await pushBranch(checkout, worktree.branch);
  const draft = {
    ...(await branchOfOrigin(checkout, worktree.branch)),
    base: 'main',
    title: '--title',
    body: 'Why $(not)',
  };
  const pull = await openPullRequest(checkout, draft);
  expect(origin.git('log', '-1', '--format=%P %B', worktree.branch)).toBe(`${newest} Add c`);
  expect(await openPullRequest(checkout, draft)).toEqual(pull);
  expect(github.pullRequests).toMatchObject([{ ...draft, ...pull, repository: 'acme/shop' }]);

  expect(await pullRequestState(checkout, pull.url)).toBe('open');
  github.merge(pull.number);
  expect(await pullRequestState(checkout, pull.url)).toBe('merged');
  await removeWorktree(context, worktree);
  await removeWorktree(context, worktree);
  expect(existsSync(worktree.path)).toBe(false);
  expect(clone.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(clone.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(clone.tree()).toEqual({ 'a.txt': 'mine\n' });
});

test('a file that git would now store with other line ends is no change until someone edits it', async () => {
  const { machine, clone } = await shop();
  clone.commit({ 'old.txt': 'a\r\n', 'edited.txt': 'a\r\n' });
  clone.write({ '.git/info/attributes': '*.txt text\n' });
  // Git looks at the content of a file whose time it cannot trust, as in a fresh worktree.
  utimesSync(clone.join('old.txt'), 1, 1);
  const checkout = { cwd: clone.path, env: machine.env };
  expect(clone.git('status', '--porcelain')).toContain('old.txt');
  expect([await hasChanges(checkout), await commitAll(checkout, 'Nothing')]).toEqual([false, undefined]);

  clone.write({ 'edited.txt': 'b\r\n' });
  expect(await hasChanges(checkout)).toBe(true);
  await commitAll(checkout, 'Edit');
  expect(clone.git('show', '--name-only', '--format=')).toBe('edited.txt');
  expect(await hasChanges(checkout)).toBe(false);
});

test('worktrees of one repository can be made at once', async () => {
  const { origin, clone, context, worktreeFor } = await shop();
  origin.commit({ 'b.txt': 'b\n' });
  await Promise.all(
    ['a', 'b', 'c', 'd'].map(async (name) =>
      addWorktree(context, worktreeFor(name), await fetchBase(context, clone.path, 'main')),
    ),
  );
  expect(clone.git('worktree', 'list').split('\n')).toHaveLength(5);
});

test('the base is asked of origin when the clone does not know it, and a missing origin is named', async () => {
  const { machine, clone, context } = await shop();
  clone.git('remote', 'set-head', 'origin', '--delete');
  expect(await defaultBase(context, clone.path)).toBe('main');
  await expect(defaultBase(context, machine.project.path)).rejects.toMatchObject({ code: 'no_origin' });
  await expect(fetchBase(context, clone.path, 'a:b')).rejects.toMatchObject({ code: 'no_base' });
});

test("the pull request is origin's, whatever other remotes and the user's variables say", async () => {
  const { github, clone, propose } = await shop();
  clone.git('remote', 'add', 'upstream', 'https://github.com/other/shop.git');
  clone.git('config', '--add', 'remote.origin.url', 'https://github.com/acme/backup.git');
  const env = { GH_REPO: 'other/shop', GH_HOST: 'git.example.invalid', GH_DEBUG: 'api', CLICOLOR_FORCE: '1' };
  const pull = await propose({}, env);
  expect(await propose({}, env)).toEqual(pull);
  expect(github.pullRequests).toMatchObject([{ repository: 'acme/shop', head: 't/a', body: '' }]);
});

test('a branch that origin pushes to a fork is proposed from there', async () => {
  const { github, clone, propose } = await shop();
  clone.git('remote', 'set-url', '--push', 'origin', 'git@github.com:tester/shop.git');
  expect(await propose()).toEqual(await propose());
  expect(github.pullRequests).toMatchObject([{ repository: 'acme/shop', head: 'tester:t/a' }]);
});

test("a title and a body are cut to GitHub's limits", async () => {
  const { github, propose } = await shop();
  await propose({ title: 't'.repeat(300), body: 'b'.repeat(70_000) });
  const [{ title, body }] = github.pullRequests;
  expect([title.length, body.length]).toEqual([256, 65_536]);
  expect(body).toContain('Cut here');
});

test('a pull request whose answer was lost is found, and a refusal stays one', async () => {
  let isMade = false;
  const intercept = ({ operation }) => {
    if (operation !== 'PullRequestCreate') return undefined;
    if (isMade)
      github.pullRequests.push({ repository: 'acme/shop', ...pull, head: 't/a', base: 'main', state: 'OPEN' });
    return { status: 502, json: { message: 'Bad Gateway' } };
  };
  const pull = { url: 'https://github.com/acme/shop/pull/1', number: 1 };
  const { github, propose } = await shop({ intercept });
  await expect(propose()).rejects.toThrow('502');
  isMade = true;
  expect(await propose()).toEqual(pull);
});

test('a gh that is missing, or not signed in to the host, is named', async () => {
  const { machine, clone } = await shop();
  const check = (env, host) =>
    assertSignedIn({ cwd: clone.path, env: { ...machine.env, ...env } }, `${host}/acme/shop`);
  await check({}, 'github.com');
  await expect(check({}, 'git.example.invalid')).rejects.toThrow('not signed in to git.example.invalid');
  await expect(check({ GH_TOKEN: undefined }, 'github.com')).rejects.toMatchObject({ code: 'gh_signed_out' });
  await expect(check({ PATH: '' }, 'github.com')).rejects.toMatchObject({ code: 'gh_missing' });
});

test('an alias means what the settings of SSH or git say', async () => {
  skipWithout('posixShell');
  const { machine, clone, context } = await shop();
  const hosts = 'work) host=git.example.invalid;; hub.home) host=github.com;; *) host=$2;;';
  machine.folder('bin', { ssh: executable(`#!/bin/sh\ncase $2 in ${hosts} esac\necho "hostname $host"\n`) });
  expect(await gitHubRepository(machine.env, 'git@work:acme/shop.git')).toBe('git.example.invalid/acme/shop');
  expect(await gitHubRepository(machine.env, 'git@hub.home:acme/shop.git')).toBe('github.com/acme/shop');
  clone.git('config', 'url.https://git.example.invalid/.insteadOf', 'short:');
  clone.git('remote', 'set-url', 'origin', 'short:acme/shop');
  expect(await originRepository(context)).toBe('git.example.invalid/acme/shop');
});

test.each([
  ['https://github.com/acme/shop', 'github.com/acme/shop'],
  ['https://user:secret@git.example.invalid/acme/shop.git/', 'git.example.invalid/acme/shop'],
  ['git@github.com:acme/shop.js.git', 'github.com/acme/shop.js'],
  ['git@github.com-work:acme/shop.git', 'github.com/acme/shop'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'github.com/acme/shop'],
])('%s is the repository %s', async (url, repository) => {
  expect(await gitHubRepository({}, url)).toBe(repository);
});

test.each(['/srv/git/shop.git', '../acme/shop', 'file:///acme/shop'])('%s is not on GitHub', async (url) => {
  expect(await gitHubRepository({}, url)).toBeUndefined();
});
