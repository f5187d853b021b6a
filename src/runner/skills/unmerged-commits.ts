import { git, tryGit } from '../../git/git.ts';
import type { Checkout } from '../../git/worktree.ts';
import { titlePrefix } from './proposal-text.ts';

export interface PushedTip {
  remote: string;
  branch: string;
  tip: string;
}

export interface Unmerged {
  messages: string[];
  /** It is one commit, as a runner made it. */
  isOurs: boolean;
}

const logEntry = /^(?<written>\d+) (?<committed>\d+) (?<message>.*)$/s;

/** What a branch of origin holds that the base does not. */
export async function unmergedCommits(
  checkout: Checkout,
  { remote, branch, tip }: PushedTip,
  baseCommit: string,
): Promise<Unmerged> {
  const words = ['--quiet', '--no-tags', '--no-write-fetch-head', '--', remote, `refs/heads/${branch}`];
  if ((await tryGit(['cat-file', '-e', tip], checkout)).code !== 0)
    await git(['fetch', ...words], { ...checkout, timeoutMs: 300_000 });
  const log = await git(['log', '-z', '--format=%at %ct %B', tip, '--not', baseCommit], checkout);
  const commits = log
    .split('\0')
    .filter(Boolean)
    .map((entry) => logEntry.exec(entry)!.groups!);
  const messages = commits.map(({ message }) => message!.trim());
  const isAmended = commits.some(({ written, committed }) => written !== committed);
  return { messages, isOurs: messages.length === 1 && messages[0]!.startsWith(titlePrefix) && !isAmended };
}
