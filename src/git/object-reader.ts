import { SkillmoatError } from '../error.ts';
import { gitReason, startError, startGit, type GitOptions } from './git.ts';
import { objectId } from './object-id.ts';

export interface GitObject {
  id: string;
  type: string;
  bytes: Buffer;
}

interface Request {
  names: readonly string[];
  admit: (index: number, size: number) => void;
  results: (GitObject | undefined)[];
  /** What `admit` threw. The rest of the answer is then skipped, not kept. */
  refusal?: unknown;
  resolve: (results: (GitObject | undefined)[]) => void;
  reject: (error: unknown) => void;
}

/** Reads any number of objects through one `git cat-file --batch`, and checks each against its id. */
export class ObjectReader {
  readonly #child;
  readonly #requests: Request[] = [];
  #header = '';
  #body: { object: GitObject | undefined; size: number; read: number } | undefined;
  #failure: Error | undefined;

  constructor(options: GitOptions) {
    this.#child = startGit(['cat-file', '--batch'], options);
    let stderr = '';
    this.#child.stderr.on('data', (chunk: Buffer) => (stderr = chunk.toString()));
    this.#child.stdout.on('data', (chunk: Buffer) => this.#take(chunk));
    this.#child.on('error', (error) => this.#fail(startError(error)));
    this.#child.on('close', () => this.#fail(corrupt(gitReason(stderr))));
  }

  /** One result for each name; `undefined` where the object is missing. `admit` sees each size first and may throw. */
  read(names: readonly string[], admit: Request['admit']): Promise<(GitObject | undefined)[]> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      if (names.length === 0) return resolve([]);
      this.#requests.push({ names, admit, results: [], resolve, reject });
      const { stdin } = this.#child;
      // Requests that are made together go in one write, which wakes git once.
      stdin.cork();
      stdin.write(`${names.join('\n')}\n`);
      process.nextTick(() => stdin.uncork());
    });
  }

  close(): void {
    this.#child.kill();
  }

  #take(chunk: Buffer): void {
    for (let at = 0; at < chunk.length && !this.#failure;) {
      const body = this.#body;
      if (body) {
        // Each body is followed by a line end.
        const length = Math.min(body.size + 1 - body.read, chunk.length - at);
        if (body.object && body.read < body.size) chunk.copy(body.object.bytes, body.read, at, at + length);
        at += length;
        if ((body.read += length) > body.size) this.#answer(body.object);
        continue;
      }
      const end = chunk.indexOf(10, at);
      this.#header += chunk.toString('latin1', at, end < 0 ? undefined : end);
      if (end < 0) return;
      at = end + 1;
      this.#open();
    }
  }

  #open(): void {
    const [id = '', type = '', length] = this.#header.split(' ');
    this.#header = '';
    if (length === undefined) return this.#answer(undefined);
    const request = this.#requests[0]!;
    const size = Number(length);
    try {
      if (!request.refusal) request.admit(request.results.length, size);
    } catch (error) {
      request.reject((request.refusal = error));
    }
    this.#body = { size, read: 0, object: request.refusal ? undefined : { id, type, bytes: Buffer.allocUnsafe(size) } };
  }

  #answer(object: GitObject | undefined): void {
    this.#body = undefined;
    if (object && !fitsId(object)) return this.#fail(corrupt(`object ${object.id} does not match its id`));
    const request = this.#requests[0]!;
    if (request.results.push(object) === request.names.length) this.#requests.shift()!.resolve(request.results);
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const request of this.#requests.splice(0)) request.reject(this.#failure);
  }
}

/** What `read` gave, where nothing may be missing. */
export function allPresent(objects: (GitObject | undefined)[]): GitObject[] {
  if (objects.includes(undefined)) throw corrupt('an object is missing');
  return objects as GitObject[];
}

export function corrupt(reason: string): SkillmoatError {
  return new SkillmoatError('corrupt_repository', `a cached repository is damaged: ${reason}`, {
    hint: 'run the command again online to fetch it afresh',
  });
}

export function fitsId({ id, type, bytes }: GitObject): boolean {
  return objectId(type, bytes, id.length === 40 ? 'sha1' : 'sha256') === id;
}
