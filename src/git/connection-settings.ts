import type { Environment } from '../settings/context.ts';
import { git, tryGit, type GitOptions } from './git.ts';

const objectChecks = String.raw`^(fetch|transfer)\.fsckobjects$`;
/** Settings that rewrite an address, and those that apply only to some addresses. */
const byAddress = String.raw`^url\..*\.insteadof$|^includeif\.hasconfig:`;

/**
 * Where a remote that `options` set to `url` really is, since the user's settings may send an address elsewhere. There
 * is none if they ask for checks that only `git fetch` makes.
 */
export async function addressToConnectTo(
  remote: string,
  url: string,
  options: GitOptions,
): Promise<string | undefined> {
  if (await hasPlainSettings(options)) return url;
  const [rewritten, checks] = await Promise.all([
    git(['ls-remote', '--get-url', remote], options),
    tryGit(['config', '--type=bool', '--get-regexp', objectChecks], options),
  ]);
  return checks.stdout.includes(' true') ? undefined : rewritten;
}

/** Remotes that are opened together share one answer. It is not kept, as a runner outlives changes of settings. */
const beingAsked = new WeakMap<Environment, Promise<boolean>>();

function hasPlainSettings(options: GitOptions): Promise<boolean> {
  const ask = async () => {
    const { code } = await tryGit(['config', '--get-regexp', `${objectChecks}|${byAddress}`], options);
    // Git's code for finding no such key.
    return code === 1;
  };
  const { env } = options;
  if (!beingAsked.has(env))
    beingAsked.set(
      env,
      ask().finally(() => beingAsked.delete(env)),
    );
  return beingAsked.get(env)!;
}
