import { messageOf, SkillmoatError } from '../error.ts';
import { oneLine } from '../text/printable.ts';
import { count, formatBytes } from '../text/wording.ts';

export interface ArchiveEntry {
  path: string;
  /** For a link, its target. */
  bytes: Uint8Array;
  executable: boolean;
  link?: boolean;
  /** Why its bytes could not be read, such as `is encrypted`. */
  unreadable?: string;
}

/** An archive exactly as it is written: paths may be unsafe or repeated. */
export interface Unpacked {
  entries: ArchiveEntry[];
  /** Runs of bytes that belong to no entry, which an ordinary unpacker skips. */
  strays: Uint8Array[];
}

export interface ArchiveLimits {
  files: number;
  fileBytes: number;
  totalBytes: number;
}

/** What may still be unpacked. Archives inside one another share one, so nesting gains a bomb nothing. */
export class UnpackBudget {
  readonly limits: ArchiveLimits;
  #files = 0;
  #bytes = 0;

  constructor(limits: ArchiveLimits) {
    this.limits = limits;
  }

  get bytesLeft(): number {
    return Math.max(this.limits.totalBytes - this.#bytes, 0);
  }

  /** Call before an entry is unpacked. Throws `too_large` once a limit is passed. */
  admit(path: string, size: number): void {
    const { files, fileBytes } = this.limits;
    if (++this.#files > files) throw tooLarge(`holds more than the limit of ${count(files, 'file')}`);
    if (size > fileBytes)
      throw tooLarge(`holds ${oneLine(path, 100)}, which is over the limit of ${formatBytes(fileBytes)} a file`);
    this.spend(size);
  }

  spend(size: number): void {
    if ((this.#bytes += size) > this.limits.totalBytes)
      throw tooLarge(`unpacks to more than the limit of ${formatBytes(this.limits.totalBytes)}`);
  }

  refund(size: number): void {
    this.#bytes -= size;
  }
}

export function invalidArchive(problem: string, cause?: unknown): SkillmoatError {
  return new SkillmoatError('invalid_archive', `the archive ${problem}`, { cause });
}

/** What a decoder threw, as `invalid_archive`. Our own errors, such as a passed limit, stay as they are. */
export function damagedArchive(error: unknown): SkillmoatError {
  return error instanceof SkillmoatError ? error : invalidArchive(`is damaged: ${messageOf(error)}`, error);
}

function tooLarge(problem: string): SkillmoatError {
  return new SkillmoatError('too_large', `the archive ${problem}`, { kind: 'refused' });
}
