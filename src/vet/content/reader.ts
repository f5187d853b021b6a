import type { UnpackBudget } from '../../archive/entry.ts';
import type { Evidence } from '../evidence.ts';
import type { FileRecord, FileSummary } from '../report.ts';

/** A file of the bundle, or one found inside another. */
export interface ScannedFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
  /** How many containers it lies in. */
  depth: number;
  /** Set inside something in which code has no business: `a Word document`, `a png file`. */
  hiddenIn?: string;
}

/** What the readers of one bundle share. */
export interface BundleReader {
  evidence: Evidence;
  budget: UnpackBudget;
  /** Whether the skill's folder is also a plugin. */
  isPlugin: boolean;
  /** Accounts for a file inside another, reading it unless its `summary` is known. */
  read(item: ScannedFile, summary?: FileSummary): Promise<FileRecord>;
}

/** The item for something found inside another. */
export function inside(outer: ScannedFile, name: string, bytes: Uint8Array, hiddenIn = outer.hiddenIn): ScannedFile {
  return { path: `${outer.path}!/${name}`, bytes, executable: false, depth: outer.depth + 1, hiddenIn };
}
