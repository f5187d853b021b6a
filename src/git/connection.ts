import { once } from 'node:events';
import { SkillmoatError } from '../error.ts';
import { startGit, type GitOptions } from './git.ts';

type PacketReader = (data: Buffer) => void | Promise<void>;

/**
 * One HTTP connection to a repository, for any number of requests in version 2 of git's protocol. `git fetch` opens a
 * new one each time, at four round trips each. Git's own remote helper carries the requests, so the user's
 * credentials, proxy and certificates apply. Failures throw `git_failed`, with what git or the server said.
 */
export class GitConnection {
  /** The server's capabilities, such as `fetch=shallow filter`. */
  readonly capabilities: string[] = [];
  readonly #child;
  readonly #ended: Promise<unknown>;
  readonly #packets: AsyncGenerator<Packet, void>;
  readonly #timeoutMs: number;
  #stderr = '';
  #isLate = false;

  constructor(remote: string, url: string, options: GitOptions & { timeoutMs: number }) {
    this.#timeoutMs = options.timeoutMs;
    this.#child = startGit(['remote-http', remote, url], options);
    this.#child.stderr.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk.toString()).slice(-65_536)));
    this.#ended = Promise.allSettled([once(this.#child, 'close')]);
    this.#packets = readPackets(afterFirstLine(this.#child.stdout));
  }

  /** Resolves to `false` if the server speaks only an older protocol. */
  async open(): Promise<boolean> {
    const note = (line: Buffer) => void this.capabilities.push(line.toString().trimEnd());
    if (await this.#exchange('stateless-connect git-upload-pack\n', markers.flush, note)) return true;
    if (this.#stderr.includes('fatal: ')) throw new SkillmoatError('git_failed', this.#stderr);
    return false;
  }

  /** Sends a command, and hands each packet of its answer to `take`. Only one may be under way. */
  async request(command: string, lines: readonly string[], take: PacketReader): Promise<void> {
    const message = writePackets([`command=${command}`, markers.delimiter, ...lines, markers.flush]);
    if (!(await this.#exchange(message, markers.responseEnd, take)))
      throw new SkillmoatError('git_failed', this.#stderr);
  }

  close(): void {
    this.#child.stdin.end();
    this.#child.kill();
  }

  /** Resolves to `false` if the helper stopped before the packet that ends the answer. */
  async #exchange(message: string, end: Packet, take: PacketReader): Promise<boolean> {
    const timer = setTimeout(() => ((this.#isLate = true), this.close()), this.#timeoutMs);
    try {
      this.#child.stdin.write(message);
      let previous: Packet | undefined;
      for (let next; !(next = await this.#packets.next()).done;) {
        const packet = next.value;
        // The helper ends an answer in the same way when the connection was closed before its last packet.
        if (packet === markers.responseEnd && previous !== markers.flush)
          throw new SkillmoatError('git_failed', 'fatal: the connection was closed before the answer was complete');
        if (packet === end) return true;
        previous = packet;
        if (typeof packet === 'number') continue;
        if (packet.toString('latin1', 0, 4) === 'ERR ')
          throw new SkillmoatError('git_failed', packet.toString('utf8', 4));
        await take(packet);
      }
      this.#child.stdin.end();
      await this.#ended;
      if (this.#isLate)
        throw new SkillmoatError('timed_out', `git did not finish in ${this.#timeoutMs / 1000} seconds`);
      return false;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The helper first answers with a line of its own: an empty one, or `fallback`, which is no packet. */
async function* afterFirstLine(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let isFirst = true;
  for await (const chunk of chunks) {
    yield isFirst && chunk[0] === 10 ? chunk.subarray(1) : chunk;
    isFirst = false;
  }
}

/** Git's framing: four hex digits of length, then the data. A length under 4 is a marker with no data. */
const markers = { flush: 0, delimiter: 1, responseEnd: 2 } as const;

type Packet = Buffer | (typeof markers)[keyof typeof markers];

export function writePackets(packets: readonly (string | number)[]): string {
  const length = (value: number) => value.toString(16).padStart(4, '0');
  return packets
    .map((packet) =>
      typeof packet === 'number' ? length(packet) : `${length(Buffer.byteLength(packet) + 5)}${packet}\n`,
    )
    .join('');
}

/** The packets of a stream. It ends early at anything that is not one. */
export async function* readPackets(chunks: AsyncIterable<Buffer>): AsyncGenerator<Packet, void> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length >= 4) {
      const length = Number(`0x${rest.toString('latin1', 0, 4)}`);
      if (Number.isNaN(length) || length === 3) return;
      if (length > rest.length) break;
      yield length < 4 ? (length as Packet) : rest.subarray(4, length);
      rest = rest.subarray(Math.max(length, 4));
    }
  }
}
