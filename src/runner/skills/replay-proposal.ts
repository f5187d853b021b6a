import { join } from 'node:path';
import { commitTree } from '../../git/commit.ts';
import { git, tryGit } from '../../git/git.ts';
import type { Checkout } from '../../git/worktree.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import { lockText, readLock } from '../../project/lock-file.ts';
import { projectLockName } from '../../settings/project-root.ts';

/** Whether a commit cannot be merged into the base. A git too old to tell is taken to say so. */
export async function conflictsWith(checkout: Checkout, baseCommit: string, tip: string): Promise<boolean> {
  if ((await tryGit(['merge-base', '--is-ancestor', baseCommit, tip], checkout)).code === 0) return false;
  return (await tryGit(['merge-tree', '--write-tree', baseCommit, tip], checkout)).code !== 0;
}

/**
 * The same change as a commit on the base, with the lock merged by entry and not by line. `undefined` if the base has
 * changed the same entry or file too. No ref moves.
 */
export async function replayOnBase(
  checkout: Checkout,
  scratch: string,
  { tip, baseCommit, message }: { tip: string; baseCommit: string; message: string },
): Promise<string | undefined> {
  const sides = [`${tip}^`, baseCommit, tip];
  const text = mergeLocks(await Promise.all(sides.map((side) => lockAt(checkout, side))));
  if (text === undefined) return undefined;

  const staging = { ...checkout, set: { GIT_INDEX_FILE: join(scratch, 'index') } };
  await git(['read-tree', '-i', '-m', '--aggressive', ...sides], staging);
  const blob = await git(['hash-object', '-w', '--stdin'], { ...checkout, input: text });
  await git(['update-index', '--add', '--cacheinfo', `100644,${blob},${projectLockName}`], staging);
  if (await git(['ls-files', '--unmerged'], staging)) return undefined;
  return commitTree(checkout, await git(['write-tree'], staging), baseCommit, message);
}

async function lockAt(checkout: Checkout, commit: string): Promise<string> {
  const { code, stdout } = await tryGit(['cat-file', 'blob', `${commit}:${projectLockName}`], checkout);
  return code === 0 ? new TextDecoder().decode(stdout) : '{"version":1,"skills":{}}';
}

function mergeLocks(texts: string[]): string | undefined {
  const [was, base, proposed] = texts.map((text) => readLock({ kind: 'project', lockPath: projectLockName }, text));
  for (const name of new Set([...was!.skills.keys(), ...proposed!.skills.keys()])) {
    const [before, onBase, wanted] = [was, base, proposed].map((lock) => JSON.stringify(lock!.skills.get(name)));
    // Two skills may each have brought the one that both need.
    if (
      wanted === before ||
      (before === undefined && isSameInstall(base!.skills.get(name), proposed!.skills.get(name)))
    )
      continue;
    if (onBase !== before) return undefined;
    if (wanted === undefined) base!.skills.delete(name);
    else base!.skills.set(name, proposed!.skills.get(name)!);
  }
  return lockText(base!);
}

function isSameInstall(onBase: LockEntry | undefined, wanted: LockEntry | undefined): boolean {
  const essence = (entry?: LockEntry) => JSON.stringify([entry?.source, entry?.digest, entry?.agents, entry?.mode]);
  return wanted?.dependency === true && essence(onBase) === essence(wanted);
}
