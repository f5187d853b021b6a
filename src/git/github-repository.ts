import { execFile } from 'node:child_process';
import { findProgram } from '../files/find-program.ts';
import type { Environment } from '../settings/context.ts';
import { git, tryGit } from './git.ts';
import { pushUrl } from './push.ts';
import { originUrl, type Checkout } from './worktree.ts';

const address = /^(?:(https?|ssh|git):\/\/)?(?:[^@/]+@)?(\w[^:/]*)(?::\d+\/|:\/?|\/)([^/]+\/[^/]+?)(?:\.git)?\/?$/;

/**
 * The `HOST/OWNER/NAME` that an address stands for, if it could be on GitHub. As in gh, SSH says what an alias means.
 *
 * @example await gitHubRepository(env, 'git@github.com:acme/shop.git') // 'github.com/acme/shop'
 */
export async function gitHubRepository(env: Environment, url: string): Promise<string | undefined> {
  const [, scheme = 'ssh', written, path] = address.exec(url) ?? [];
  if (!written || !url.includes(':')) return undefined;
  const isSsh = scheme === 'ssh';
  const host = (isSsh && written !== 'github.com' ? await sshHost(env, written) : written).toLowerCase();
  if (/^((www|ssh)\.)?github\.com(-[^.]*)?$/.test(host)) return `github.com/${path}`;
  // A bare word is an alias that only git knows.
  return isSsh && !host.includes('.') ? undefined : `${host}/${path}`;
}

/** The repository that `origin` is fetched from. An `insteadOf` may name a mirror, so the address as written comes first. */
export async function originRepository(checkout: Checkout): Promise<string | undefined> {
  const { cwd, env } = checkout;
  return (
    (await gitHubRepository(env, await originUrl(checkout, cwd))) ??
    gitHubRepository(env, await git(['remote', 'get-url', 'origin'], checkout))
  );
}

/** A branch that was pushed to `origin`, as the repository's pull requests name it: `OWNER:BRANCH` if it went to a fork. */
export async function headIn(checkout: Checkout, repository: string | undefined, branch: string): Promise<string> {
  const written = (await tryGit(['config', '--get', 'remote.origin.pushurl'], checkout)).stdout.toString().trim();
  const pushedTo =
    (await gitHubRepository(checkout.env, written)) ?? (await gitHubRepository(checkout.env, await pushUrl(checkout)));
  const [host, owner] = repository?.toLowerCase().split('/') ?? [];
  const [forkHost, forkOwner] = pushedTo?.split('/') ?? [];
  return forkOwner && forkHost === host && forkOwner.toLowerCase() !== owner ? `${forkOwner}:${branch}` : branch;
}

/** It reads SSH's settings, and connects to nothing. */
function sshHost(env: Environment, alias: string): Promise<string> {
  const ssh = findProgram(env, process.platform === 'win32' ? 'ssh.exe' : 'ssh');
  return new Promise((resolve) => {
    if (!ssh) return resolve(alias);
    execFile(ssh, ['-G', alias], { env, timeout: 10_000 }, (_error, stdout) =>
      resolve(/^hostname (\S+)/m.exec(stdout)?.[1] ?? alias),
    );
  });
}
