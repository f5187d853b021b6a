import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import {
  commitAll,
  gitHubRepository,
  openPullRequest,
  pullRequestState,
  pushBranch,
} from '../../src/git/pull-request.ts';
import { addWorktree, defaultBase, fetchBase, removeWorktree, worktreePath } from '../../src/git/worktree.ts';
import { createContext } from '../../src/settings/context.ts';
import { executable } from '../support/files.ts';
import { cloneFromGitHub, startGitHub } from '../support/github.ts';
import { scratch } from '../support/scratch.ts';

async function shop() {
  const machine = scratch();
  const github = await startGitHub(machine);
  onTestFinished(github.close);
  const { origin, clone } = cloneFromGitHub(machine, 'acme/shop', { 'a.txt': 'a\n' });
  const context = createContext({ cwd: clone.path, env: machine.env });
  const worktreeFor = (name) => ({ repository: clone.path, path: worktreePath(clone.path, name), branch: `t/${name}` });
  return { machine, github, origin, clone, context, worktreeFor };
}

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
  const draft = { head: worktree.branch, base: 'main', title: '--title', body: 'Why $(not)' };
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

test.each([
  ['https://github.com/acme/shop', 'github.com/acme/shop'],
  ['https://user:secret@git.example.invalid/acme/shop.git/', 'git.example.invalid/acme/shop'],
  ['git@github.com:acme/shop.js.git', 'github.com/acme/shop.js'],
  ['git@github.com-work:acme/shop.git', 'github.com/acme/shop'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'github.com/acme/shop'],
])('%s is the repository %s', (url, repository) => {
  expect(gitHubRepository(url)).toBe(repository);
});

test.each(['/srv/git/shop.git', '../acme/shop', 'file:///acme/shop'])('%s is not on GitHub', (url) => {
  expect(() => gitHubRepository(url)).toThrow('not a GitHub repository');
});
