import { fstatSync, writeSync } from 'node:fs';
import { hasCode, unless } from '../../error.ts';

/** Standard output or error. Node's stream for it takes a tenth of a short command's time to load, so a pipe or file does without. */
class Channel {
  readonly #name: 'stdout' | 'stderr';
  readonly #descriptor: number;
  #isDevice: boolean | undefined;
  #stream: NodeJS.WriteStream | undefined;

  constructor(name: 'stdout' | 'stderr', descriptor: number) {
    this.#name = name;
    this.#descriptor = descriptor;
  }

  get terminal(): NodeJS.WriteStream | undefined {
    this.#isDevice ??= fstatSync(this.#descriptor).isCharacterDevice();
    return this.#isDevice && process[this.#name].isTTY ? process[this.#name] : undefined;
  }

  /** Once a pipe is full or closed, the stream takes over for good, which keeps the order. */
  write(text: string): void {
    const bytes = Buffer.from(text);
    const isDirect = !this.#stream && !this.terminal;
    const written = (isDirect && unless(['EAGAIN', 'EPIPE', 'EOF'], () => writeSync(this.#descriptor, bytes))) || 0;
    if (written === bytes.length) return;
    this.#stream ??= process[this.#name].on('error', ignoreClosedPipe);
    this.#stream.write(bytes.subarray(written));
  }
}

export type { Channel };
export const stdout = new Channel('stdout', 1);
export const stderr = new Channel('stderr', 2);

/** A reader such as `head` may leave early. The command still finishes its work. */
function ignoreClosedPipe(error: Error): void {
  if (!hasCode(error, 'EPIPE', 'ERR_STREAM_DESTROYED')) throw error;
}
