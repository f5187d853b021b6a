import type { Budget } from '../../archive/entry.ts';
import type { Evidence } from '../evidence.ts';
import type { FileRecord } from '../report.ts';

/** A file of the bundle, or one found inside another. */
export interface Item {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
  /** How many containers it lies in. */
  depth: number;
  /** Set inside something in which code has no business: `a Word document`, `a png file`. */
  hiddenIn?: string;
}

export type Outcome = Pick<FileRecord, 'type' | 'read' | 'reason' | 'contents'>;

/** What the readers of one bundle share. */
export interface Reading {
  evidence: Evidence;
  budget: Budget;
  /** Whether the skill's folder is also a plugin. */
  isPlugin: boolean;
  /** Accounts for a file inside another, reading it unless its `outcome` is known. */
  read(item: Item, outcome?: Outcome): Promise<FileRecord>;
}

/** The item for something found inside another. */
export function inside(outer: Item, name: string, bytes: Uint8Array, hiddenIn = outer.hiddenIn): Item {
  return { path: `${outer.path}!/${name}`, bytes, executable: false, depth: outer.depth + 1, hiddenIn };
}

/** Accounts for a file that could not be read. */
export function unreadable(evidence: Evidence, path: string, type: string, reason: string): Outcome {
  evidence.find('unreadable-file', { file: path, line: 1 }, reason);
  return { type, read: 'unread', reason };
}
