import { hasCode, SkillmoatError } from '../../../error.ts';
import { gitReason, tryGit, type GitResult } from '../../../git/git.ts';
import type { Context } from '../../../settings/context.ts';

/** The remote's name in commands. Its address is given on each call and never stored, as it may hold a token. */
export const remoteName = 'skillmoat';

const needsSignIn = /could not read (Username|Password)|Authentication failed|error: 40[13]|Repository not found/i;

const hints: [sign: RegExp, hint: string][] = [
  [/No space left|Disk quota/, 'the disk is full; free some space and run the command again'],
  [/unknown option `(stdin|no-write-fetch-head|no-auto-gc|filter)/, 'upgrade git to 2.29 or later'],
  [
    /dubious ownership|unsafe repository/,
    'it belongs to another user; if you trust it, add it to safe.directory in your git settings',
  ],
  [needsSignIn, 'check the name; for a private repository, sign in so that `git clone` works for it'],
];

/** A repository elsewhere, reached from one bare repository in the cache. */
export class Remote {
  readonly #context: Context;
  readonly #folder: string;
  readonly #url: string;
  /** Ways to sign in, as git settings. The first is the user's own set-up; one that is turned away is dropped. */
  readonly #routes: string[][];

  constructor(context: Context, folder: string, url: string) {
    this.#context = context;
    this.#folder = folder;
    this.#url = url;
    const direct = `remote.${remoteName}.url=${url}`;
    const repository = /^https:\/\/github\.com\/(.+)/.exec(url)?.[1];
    this.#routes = repository
      ? [
          [direct],
          // Git hands a password that worked to every helper, so the user's are set aside, lest one store gh's token.
          [direct, 'credential.helper=', 'credential.helper=!gh auth git-credential'],
          [`remote.${remoteName}.url=git@github.com:${repository}`],
        ]
      : [[direct]];
  }

  /** Runs a git command that talks to the remote. */
  async call(args: string[], input?: string): Promise<GitResult> {
    const { env, offline } = this.#context;
    if (offline && !this.#url.startsWith('file:')) {
      throw new SkillmoatError('offline', `what is needed from ${this.#url} is not in the cache`, {
        hint: 'run the command without --offline',
      });
    }
    const timeoutMs = Number(env.SKILLS_CLONE_TIMEOUT_MS) || 300_000;
    let first: GitResult | undefined;
    for (const route of this.#routes.slice()) {
      const result = await tryGit(args, {
        env,
        input,
        set: { GIT_DIR: this.#folder },
        timeoutMs,
        config: [
          ...route,
          // Set here and not in the repository, so that reading an object never starts a fetch of its own.
          `remote.${remoteName}.promisor=true`,
          `remote.${remoteName}.partialclonefilter=blob:none`,
          'fetch.negotiationAlgorithm=noop',
          'fetch.unpackLimit=1',
          'fetch.writeCommitGraph=false',
          'core.fsync=none',
          // Git's HTTP helper outlives a git that was ended, and would wait on a silent server for ever.
          'http.lowSpeedLimit=1',
          `http.lowSpeedTime=${Math.ceil(timeoutMs / 1000) + 1}`,
        ],
      }).catch((error: unknown) => {
        if (!hasCode(error, 'timed_out')) throw error;
        throw new SkillmoatError('timed_out', `cannot fetch ${this.#url}: ${error.message}`, {
          hint: 'check your connection; SKILLS_CLONE_TIMEOUT_MS allows more time',
        });
      });
      if (result.code === 0) {
        this.#routes.splice(0, this.#routes.indexOf(route));
        return result;
      }
      first ??= result;
      if (!needsSignIn.test(first.stderr)) break;
    }
    return first!;
  }

  failure({ stderr }: GitResult): SkillmoatError {
    const hint =
      hints.find(([sign]) => sign.test(stderr))?.[1] ??
      'check the address and your connection, or pass --offline to use the cache';
    return new SkillmoatError('source_unreachable', `cannot fetch ${this.#url}: ${gitReason(stderr)}`, { hint });
  }
}
