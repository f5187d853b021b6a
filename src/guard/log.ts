import type { AdapterId } from '../agents/registry.ts';
import { unless } from '../error.ts';
import { readText, statOf } from '../files/read.ts';
import { renamePatiently } from '../files/rename.ts';
import type { Remedy } from '../grant/decision/explain.ts';
import type { StopClass } from '../grant/decision/objection.ts';
import type { Context } from '../settings/context.ts';
import { maskSecrets } from '../text/mask-secrets.ts';
import { oneLine } from '../text/printable.ts';
import { guardState } from './folders.ts';
import { appendLine, parseStored } from './stored.ts';

export interface LogEntry {
  time: string;
  agent: AdapterId;
  session: string;
  /** The agent's id for the tool call or, for a typed command, the turn. */
  call?: string;
  /** `refused` is an activation that was stopped, and `confirmed` a question that the user said yes to. */
  event: 'activated' | 'refused' | 'denied' | 'asked' | 'confirmed';
  skills: string[];
  tool?: string;
  /** The command line, path or address. Release 0.1.0 stored and printed it under this name. */
  subject?: string;
  reason?: string;
  /** Of a call that was stopped or asked about. A skill that may not load has none. */
  class?: StopClass;
  /** The grants that would have spared the question. */
  remedies?: Remedy[];
  /** Where the agent was started. */
  cwd?: string;
}

/** The log is this file and the one before it. */
const largestFile = 512 * 1024;

export function logPath(context: Context): string {
  return guardState(context, 'log.jsonl');
}

/** Adds an entry, with secrets masked and long texts cut. */
export function appendEntry(path: string, { subject, reason, remedies, ...entry }: LogEntry): void {
  if ((statOf(path)?.size ?? 0) > largestFile) unless(['ENOENT'], () => renamePatiently(path, `${path}.1`));
  const kept = (text: string | undefined, width: number) => text && oneLine(maskSecrets(text.slice(0, 4096)), width);
  appendLine(path, {
    ...entry,
    subject: kept(subject, 300),
    reason: kept(reason, 1000),
    ...(remedies?.length && { remedies }),
  });
}

/** Oldest first. A line that a full disk cut short is left out, and so is the echo of a hook that is installed twice. */
export function readEntries(path: string): LogEntry[] {
  const entries = new Map<string, LogEntry>();
  for (const line of `${readText(`${path}.1`) ?? ''}\n${readText(path) ?? ''}`.split('\n')) {
    const entry = line && unless(['invalid_state'], () => parseStored<LogEntry>(path, line));
    if (!entry) continue;
    const { session, call, time, event, skills, subject } = entry;
    entries.set(JSON.stringify([session, call ?? time.slice(0, 19), event, skills, subject]), entry);
  }
  return [...entries.values()];
}
