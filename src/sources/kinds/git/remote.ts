import { hasCode, SkillmoatError } from '../../../error.ts';
import { addressToConnectTo } from '../../../git/connection-settings.ts';
import { GitConnection } from '../../../git/connection.ts';
import { gitReason, tryGit, type GitOptions, type GitResult } from '../../../git/git.ts';
import { servesShallowPacks } from '../../../git/upload-pack.ts';
import type { Context } from '../../../settings/context.ts';
import { atMostAtOnce } from '../../in-batches.ts';
import { batchSsh, routesTo, type RemoteRoute } from './routes.ts';

/** The remote's name in commands. Its address is given on each call and never stored, as it may hold a token. */
export const remoteName = 'skillmoat';

const needsSignIn = /could not read (Username|Password)|Authentication failed|error: 40[13]|Repository not found/i;

/** Git's words for a server that fails to pack what was asked for. */
export const serverIsDamaged = /corruption on the remote side/;

const hints: [sign: RegExp, hint: string][] = [
  [/No space left|Disk quota/, 'the disk is full; free some space and run the command again'],
  [/unknown option `(stdin|no-write-fetch-head|no-auto-gc|filter)/, 'upgrade git to 2.29 or later'],
  [
    /dubious ownership|unsafe repository/,
    'it belongs to another user; if you trust it, add it to safe.directory in your git settings',
  ],
  [serverIsDamaged, 'the server could not read its own copy; tell its owner, or take fewer skills with --skill'],
  [needsSignIn, 'check the name; for a private repository, sign in so that `git clone` works for it'],
];

/** Does a git command's work over an open connection, and gives what that command would print. */
export type OverConnection = (connection: GitConnection) => Promise<string>;

/** One thing to ask of the remote. */
export interface RemoteCall {
  /** The git command that does it. */
  args: string[];
  input?: string;
  overConnection?: OverConnection;
  /** Is handed each wait for the network, once the request is on its way. */
  meanwhile?: <T>(waiting: Promise<T>) => Promise<T>;
}

/** By default, OpenSSH's server starts to drop connections when ten are signing in. */
const inTurnWithOtherRemotes = atMostAtOnce(8);

const fetchSettings = [
  // Set here and not in the repository, so that reading an object never starts a fetch of its own.
  `remote.${remoteName}.promisor=true`,
  `remote.${remoteName}.partialclonefilter=blob:none`,
  'fetch.negotiationAlgorithm=noop',
  'fetch.unpackLimit=1',
  'fetch.writeCommitGraph=false',
  'core.fsync=none',
];

/** A repository elsewhere, reached from one bare repository in the cache. */
export class Remote {
  readonly #context: Context;
  readonly #folder: string;
  readonly #url: string;
  /** One that is turned away is dropped. */
  readonly #routes: RemoteRoute[];
  /** `undefined` where the route or the server allows no lasting connection. */
  readonly #connecting = new Map<RemoteRoute, Promise<GitConnection | undefined>>();
  readonly #connections: GitConnection[] = [];
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(context: Context, folder: string, url: string) {
    this.#context = context;
    this.#folder = folder;
    this.#url = url;
    this.#routes = routesTo(context.env, url);
  }

  /** Whether a further request costs only a round trip. */
  get isConnected(): boolean {
    return this.#connections.some(servesShallowPacks);
  }

  /** Runs a git command that talks to the remote or, where it can, does the same over the one connection. */
  call(call: RemoteCall): Promise<GitResult> {
    const inTurn = () => this.#byAnyRoute(call);
    return (this.#lastCall = this.#lastCall.then(inTurn, inTurn));
  }

  async #byAnyRoute(call: RemoteCall): Promise<GitResult> {
    if (this.#context.offline && !this.#url.startsWith('file:')) {
      throw new SkillmoatError('offline', `what is needed from ${this.#url} is not in the cache`, {
        hint: 'run the command without --offline',
      });
    }
    let first: GitResult | undefined;
    for (const route of this.#routes.slice()) {
      const result = await this.#attempt(route, call).catch((error: unknown) => {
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

  close(): void {
    for (const connection of this.#connections.splice(0)) connection.close();
    this.#connecting.clear();
  }

  async #attempt(
    route: RemoteRoute,
    { args, input, overConnection, meanwhile = (waiting) => waiting }: RemoteCall,
  ): Promise<GitResult> {
    const { env } = this.#context;
    const timeoutMs = Number(env.SKILLS_CLONE_TIMEOUT_MS) || 300_000;
    const options = {
      env,
      timeoutMs,
      // From a server of plain files, each fetch would start another for the object that it lacks, without end.
      set: {
        GIT_DIR: this.#folder,
        GIT_NO_LAZY_FETCH: '1',
        ...(route.isSshFallback && (await batchSsh(env, this.#folder))),
      },
      config: [
        `remote.${remoteName}.url=${route.url}`,
        ...(route.config ?? []),
        ...fetchSettings,
        // Git's HTTP helper outlives a git that was ended, and would wait on a silent server for ever.
        'http.lowSpeedLimit=1',
        `http.lowSpeedTime=${Math.ceil(timeoutMs / 1000) + 1}`,
      ],
    };
    const connected = async (work: OverConnection): Promise<GitResult | undefined> => {
      if (!this.#connecting.has(route)) this.#connecting.set(route, this.#connect(route, options, meanwhile));
      try {
        const connection = await this.#connecting.get(route);
        return connection && { code: 0, stdout: Buffer.from(await meanwhile(work(connection))), stderr: '' };
      } catch (error) {
        // The rest of the answer may still be on its way.
        this.close();
        if (!hasCode(error, 'git_failed')) throw error;
        return { code: 128, stdout: Buffer.alloc(0), stderr: error.message };
      }
    };
    const result = overConnection && (await connected(overConnection));
    return result ?? inTurnWithOtherRemotes(() => meanwhile(tryGit(args, { ...options, input })));
  }

  async #connect(
    route: RemoteRoute,
    options: GitOptions & { timeoutMs: number },
    meanwhile: NonNullable<RemoteCall['meanwhile']>,
  ): Promise<GitConnection | undefined> {
    if (route.url.startsWith('file:')) return undefined;
    const url = await addressToConnectTo(remoteName, route.url, options);
    if (!url || !/^https?:/.test(url)) return undefined;
    const connection = new GitConnection(remoteName, url, options);
    this.#connections.push(connection);
    return (await meanwhile(connection.open())) && servesShallowPacks(connection) ? connection : undefined;
  }

  failure({ stderr }: GitResult): SkillmoatError {
    const hint =
      hints.find(([sign]) => sign.test(stderr))?.[1] ??
      'check the address and your connection, or pass --offline to use the cache';
    return new SkillmoatError('source_unreachable', `cannot fetch ${this.#url}: ${gitReason(stderr)}`, { hint });
  }
}
