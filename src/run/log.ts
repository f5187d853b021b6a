import { appendFileSync } from 'node:fs';
import { readFrom } from '../files/read.ts';
import { runCaps, type RunLogEntry } from '../protocol/run.ts';
import { isRecord, parseJson } from '../text/record.ts';

export type LogEvent = Pick<RunLogEntry, 'type' | 'text'>;

/** Larger than any one entry, even with every character escaped. */
const pageBytes = runCaps.logText * 8;

export function appendLog(path: string, events: readonly LogEvent[]): void {
  const at = new Date().toISOString();
  const lines = events.map(({ type, text }) => {
    const shown = text.length > runCaps.logText ? `${text.slice(0, runCaps.logText - 1)}…` : text;
    return `${JSON.stringify({ at, type, text: shown })}\n`;
  });
  appendFileSync(path, lines.join(''), { mode: 0o600 });
}

/** The next page of whole entries. A line that a crash cut short is passed over. */
export function readLog(path: string, from: number): { entries: RunLogEntry[]; offset: number } {
  const page = readFrom(path, from, pageBytes);
  const entries: RunLogEntry[] = [];
  let start = 0;
  for (let end; (end = page.indexOf(10, start)) >= 0; start = end + 1) {
    const entry = parseJson(page.toString('utf8', start, end));
    if (isRecord(entry)) entries.push({ ...(entry as Omit<RunLogEntry, 'offset'>), offset: from + end + 1 });
  }
  return { entries, offset: from + start };
}

const marks = { phase: '== ', text: '', tool: '> ', denial: 'denied: ', notice: 'note: ', result: '== ' };

/** An entry as people read it. The agent's own text is indented, so that it cannot pass for another kind. */
export function logLine({ type, text }: LogEvent): string {
  return type === 'text' ? text.trimEnd().replace(/^/gm, '  ') : marks[type] + text;
}
