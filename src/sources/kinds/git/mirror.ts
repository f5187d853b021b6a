import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../../error.ts';
import { exclusively } from '../../../files/exclusively.ts';
import { keyOf } from '../../../files/hash.ts';
import { readText } from '../../../files/read.ts';
import { writeAtomically } from '../../../files/write-atomically.ts';
import { git, localTimeoutMs, type GitOptions, type GitResult } from '../../../git/git.ts';
import { allPresent, corrupt, ObjectReader, type GitObject } from '../../../git/object-reader.ts';
import { fetchObjects, listRemoteRefs } from '../../../git/upload-pack.ts';
import { withoutCredentials } from '../../../net/address-names.ts';
import type { Context } from '../../../settings/context.ts';
import { startScanThreads } from '../../scan-ahead.ts';
import { BlobReader, type Admit, type BlobStore } from './blob-reader.ts';
import { Remote, remoteName, serverIsDamaged, type OverConnection } from './remote.ts';

export interface Commit {
  id: string;
  tree: string;
  committedAt: Date;
}

const largestListing = 32 * 1024 ** 2;
const wholeHistory = '--depth=2147483647';
const everyRef = ['+refs/heads/*:refs/seen/heads/*', '+refs/tags/*:refs/seen/tags/*'];

/**
 * One remote repository's part of the cache: a bare repository that holds single commits with their trees, and only the
 * blobs that were asked for. Nothing is ever checked out, so no hook, filter or submodule can run.
 */
export class Mirror {
  /** Without credentials. */
  readonly url: string;
  readonly folder: string;
  readonly #context: Context;
  readonly #remote: Remote;
  readonly #blobs: BlobReader;
  #isClosed = false;
  #reader: ObjectReader | undefined;
  #refs: Promise<Map<string, string>> | undefined;
  #wholeHistory: Promise<boolean> | undefined;
  #head: Promise<string | undefined> | undefined;

  constructor(context: Context, url: string) {
    this.url = withoutCredentials(url);
    this.folder = join(context.folders.cache, 'git', keyOf(this.url));
    this.#context = context;
    this.#remote = new Remote(context, this.folder, url);
    const store: BlobStore = {
      read: (ids, admit) => this.#read(ids, admit),
      missingAmong: (ids) => this.#missingAmong(ids),
      fetch: async (ids) => (await this.#fetch([], ids)) || this.#fetchEverything().then(() => false),
      fetchInBackground: (ids) => this.#exclusively(() => this.#isClosed || this.#fetchHeld([], ids)),
      isConnected: () => this.#remote.isConnected,
    };
    this.#blobs = new BlobReader(context, store, !existsSync(join(this.folder, 'HEAD')));
    if (this.#blobs.isEmpty) this.#create();
  }

  /**
   * `HEAD`, branches and tags, each with its commit. Offline, these are the ones last seen. A caller that will probably
   * want `nothingElse` is spared a process.
   */
  refs({ nothingElse = false } = {}): Promise<Map<string, string>> {
    return (this.#refs ??= this.#listRefs(nothingElse));
  }

  /** The default branch's commit. An empty mirror needs it in any case, so it is fetched without asking first. */
  head(): Promise<string | undefined> {
    const fetchHead = async () => {
      if (!(await this.#fetchHeld(['--depth=1'], ['HEAD']))) return undefined;
      // The next process's fetch empties this file, so it is read while the mirror is still held.
      const id = readFileSync(join(this.folder, 'FETCH_HEAD'), 'utf8').split('\t')[0]!;
      this.#saveRefs(`${id}\tHEAD\n`);
      return id;
    };
    const askFirst = !this.#blobs.isEmpty || this.#refs || this.#context.offline;
    return (this.#head ??= askFirst ? this.refs().then((refs) => refs.get('HEAD')) : this.#exclusively(fetchHead));
  }

  /** Commits by full or short id; `undefined` for one that the remote does not have. All missing ones come in one fetch. */
  async commits(ids: readonly string[]): Promise<(Commit | undefined)[]> {
    const lookUp = () =>
      this.#read(
        ids.map((id) => `${id}^{commit}`),
        limitListing,
      );
    const missing = (found: unknown[]) => ids.filter((_id, index) => !found[index]);
    let found = await lookUp();
    if (missing(found).length > 0 && missing(found).every((id) => id.length >= 40)) {
      await this.#fetch(['--depth=1'], missing(found));
      found = await lookUp();
    }
    if (missing(found).length > 0) {
      // A short id cannot be asked for, and some servers give out only what a ref leads to.
      await this.#fetch([wholeHistory], everyRef);
      found = await lookUp();
    }
    return found.map((object) => object && parseCommit(object));
  }

  /** The commits of any branch or tag that changed something in a folder, newest first. */
  async history(folder: string): Promise<Commit[]> {
    await (this.#wholeHistory ??= this.#fetch([wholeHistory], everyRef));
    const paths = folder ? [`:(literal)${folder}`] : [];
    const ids = await git(['rev-list', '--all', '--full-history', '--', ...paths], {
      ...this.#local,
      timeoutMs: localTimeoutMs,
    });
    return (await this.commits(ids.split('\n').filter(Boolean))).filter((commit) => commit !== undefined);
  }

  async trees(ids: readonly string[]): Promise<GitObject[]> {
    return allPresent(await this.#read(ids, limitListing));
  }

  announce(ids: Iterable<string>): void {
    this.#blobs.announce(ids);
  }

  blobs(ids: readonly string[], admit: Admit): Promise<GitObject[]> {
    return this.#blobs.read(ids, admit);
  }

  close(): void {
    this.#isClosed = true;
    this.#reader?.close();
    this.#remote.close();
  }

  /** Deletes a damaged mirror, so that the next one starts afresh. */
  discard(): Promise<void> {
    return this.#exclusively(() => rmSync(this.folder, { recursive: true, force: true }));
  }

  #create(format = 'sha1'): void {
    for (const folder of ['objects', 'refs']) mkdirSync(join(this.folder, folder), { recursive: true, mode: 0o700 });
    const config = `[core]\nrepositoryformatversion = 1\nbare = true\n${format === 'sha1' ? '' : `[extensions]\nobjectformat = ${format}\n`}`;
    writeFileSync(join(this.folder, 'url'), this.url);
    writeAtomically(join(this.folder, 'config'), config, { durable: false });
    writeAtomically(join(this.folder, 'HEAD'), 'ref: refs/heads/main\n', { durable: false });
  }

  get #local(): GitOptions {
    return {
      env: this.#context.env,
      set: { GIT_DIR: this.folder, GIT_NO_LAZY_FETCH: '1', GIT_NO_REPLACE_OBJECTS: '1' },
    };
  }

  #startReader(): ObjectReader {
    return (this.#reader ??= new ObjectReader(this.#local));
  }

  #read(names: readonly string[], admit: Admit): Promise<(GitObject | undefined)[]> {
    return this.#startReader().read(names, admit);
  }

  async #missingAmong(ids: readonly string[]): Promise<string[]> {
    const answers = await git(['cat-file', '--batch-check', '--buffer'], {
      ...this.#local,
      input: `${ids.join('\n')}\n`,
    });
    return answers
      .split('\n')
      .filter((line) => line.endsWith(' missing'))
      .map((line) => line.split(' ')[0]!);
  }

  async #listRefs(nothingElse: boolean): Promise<Map<string, string>> {
    let listing =
      this.#context.offline && !this.url.startsWith('file:') ? readText(join(this.folder, 'remote-refs')) : undefined;
    if (listing === undefined) {
      const result = await this.#remote.call({
        args: ['ls-remote', remoteName, 'HEAD', 'refs/heads/*', 'refs/tags/*'],
        overConnection: (connection) => listRemoteRefs(connection, ['HEAD', 'refs/heads/', 'refs/tags/']),
        meanwhile: (waiting) => (nothingElse ? waiting : this.#prepareDuring(waiting, this.#blobs.isEmpty)),
      });
      if (result.code !== 0) throw this.#failure(result);
      this.#saveRefs((listing = result.stdout.toString()));
    }
    // A tag's own line comes before the line of the commit that it leads to.
    return new Map(
      Array.from(listing.matchAll(/^([\da-f]{40,64})\t(\S+?)(?:\^\{\})?$/gm), ([, id, name]) => [name!, id!]),
    );
  }

  #saveRefs(listing: string): void {
    const path = join(this.folder, 'remote-refs');
    if (readText(path) !== listing) writeAtomically(path, listing, { durable: false });
  }

  /** Starts the reader while the remote is waited for. What `isNew` here will most likely be scanned too. */
  #prepareDuring<T>(waiting: Promise<T>, isNew: boolean): Promise<T> {
    this.#startReader();
    if (isNew) startScanThreads(this.#context);
    return waiting;
  }

  /** Resolves to `false` if the remote does not have, or will not give out, something that is wanted. */
  #fetch(flags: string[], wanted: readonly string[]): Promise<boolean> {
    return this.#exclusively(() => this.#fetchHeld(flags, wanted));
  }

  /** For a server that leaves blobs out on request, but gives none out by id, as git's first protocol does by default. */
  #fetchEverything(): Promise<boolean> {
    return this.#exclusively(() => {
      // The server takes a commit that is named here for one that has all its files.
      rmSync(join(this.folder, 'shallow'), { force: true });
      return this.#fetchHeld([wholeHistory, '--no-filter'], everyRef);
    });
  }

  async #fetchHeld(flags: string[], wanted: readonly string[]): Promise<boolean> {
    this.#context.progress(`Fetching ${this.url}`);
    const keepHead = wanted[0] === 'HEAD' ? [] : ['--no-write-fetch-head'];
    const always = [
      '--quiet',
      '--no-tags',
      '--no-recurse-submodules',
      '--no-auto-gc',
      '--filter=blob:none',
      ...keepHead,
    ];
    const fetch = (more: string[]) =>
      this.#remote.call({
        args: ['fetch', ...always, ...more, '--stdin', remoteName],
        input: `${wanted.join('\n')}\n`,
        overConnection: more.includes(wholeHistory) ? undefined : this.#fetchOver(wanted, more.length > 0),
        meanwhile: (waiting) => this.#prepareDuring(waiting, true),
      });
    // Only a killed fetch can have left this behind.
    rmSync(join(this.folder, 'shallow.lock'), { force: true });
    let result = await fetch(flags);
    const format = /mismatched algorithms: .*server (sha1|sha256)/.exec(result.stderr)?.[1];
    if (format) {
      this.#startAfresh(format);
      result = await fetch(flags);
    }
    if (/dumb http/.test(result.stderr)) result = await fetch([]);
    if (result.code === 0) return true;
    if (/not our ref|unadvertised object|couldn't find remote ref/.test(result.stderr)) return false;
    throw this.#failure(result);
  }

  /** What `git fetch` does with ids, or with `HEAD` alone. */
  #fetchOver(wanted: readonly string[], areCommits: boolean): OverConnection {
    return async (connection) => {
      let ids = wanted;
      if (wanted[0] === 'HEAD') {
        const listing = await listRemoteRefs(connection, wanted);
        const head = /^([\da-f]{40})\tHEAD$/m.exec(listing);
        if (!head) throw new SkillmoatError('git_failed', "couldn't find remote ref HEAD");
        writeFileSync(join(this.folder, 'FETCH_HEAD'), head[0]);
        ids = [head[1]!];
      }
      await fetchObjects(connection, ids, { folder: this.folder, env: this.#context.env, areCommits });
      return '';
    };
  }

  /** A repository holds ids of one hash only, and the first fetch tells which one the remote uses. */
  #startAfresh(format: string): void {
    this.#reader?.close();
    this.#remote.close();
    this.#reader = undefined;
    for (const part of ['objects', 'refs', 'shallow'])
      rmSync(join(this.folder, part), { recursive: true, force: true });
    this.#create(format);
  }

  #failure(result: GitResult): SkillmoatError {
    const damaged =
      result.stderr.includes(this.folder) ||
      /bad object|bad shallow|invalid shallow|corrupt|did not send all necessary/.test(result.stderr);
    const failure = this.#remote.failure(result);
    const hasOtherCause = /No space left|Permission denied/.test(result.stderr) || serverIsDamaged.test(result.stderr);
    return damaged && !hasOtherCause ? corrupt(failure.message) : failure;
  }

  #exclusively<T>(action: () => T | Promise<T>): Promise<T> {
    return exclusively(`${this.folder}.claims`, action);
  }
}

function limitListing(_index: number, size: number): void {
  if (size > largestListing)
    throw new SkillmoatError('too_large', 'the repository has a commit or folder listing of over 32 MB', {
      kind: 'refused',
    });
}

function parseCommit({ id, bytes }: GitObject): Commit {
  const text = bytes.toString();
  const seconds = /^committer .* (\d+) [-+]\d+$/m.exec(text)?.[1];
  return {
    id,
    tree: text.slice(5, text.indexOf('\n')),
    committedAt: new Date(seconds ? Number(seconds) * 1000 : Date.now()),
  };
}
