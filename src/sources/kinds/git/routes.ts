import { tryGit } from '../../../git/git.ts';
import type { Environment } from '../../../settings/context.ts';

/** One way to reach a repository. */
export interface RemoteRoute {
  url: string;
  /** Git settings, as `key=value`. */
  config?: string[];
  /** Nobody asked for SSH, so it must not ask anybody anything. */
  isSshFallback?: boolean;
}

/** The user's own set-up first. GitHub, or the host in `GH_HOST`, is then tried with `gh`'s token and over SSH. */
export function routesTo(env: Environment, url: string): RemoteRoute[] {
  const [, host, repository] = /^https:\/\/([^/@]+)\/(.+)/.exec(url) ?? [];
  if (!host || (host !== 'github.com' && host !== env.GH_HOST?.toLowerCase())) return [{ url }];
  return [
    { url },
    // Git hands a password that worked to every helper, so the user's are set aside, lest one store gh's token.
    { url, config: ['credential.helper=', 'credential.helper=!gh auth git-credential'] },
    { url: `git@${host.replace(/:\d+$/, '')}:${repository}`, isSshFallback: true },
  ];
}

const openSsh = /^("[^"]*|\S*)\bssh(\.exe)?"?(\s|$)/;

/** The user's SSH command in batch mode, as a variable for git. A program that may not know the option is left as it is. */
export async function batchSsh(env: Environment, folder: string): Promise<Environment> {
  const { stdout } = await tryGit(['config', 'core.sshCommand'], { env, set: { GIT_DIR: folder } });
  const command = env.GIT_SSH_COMMAND || stdout.toString().trim() || (env.GIT_SSH ? '' : 'ssh');
  return openSsh.test(command) ? { GIT_SSH_COMMAND: `${command} -o BatchMode=yes -o ConnectTimeout=10` } : {};
}
