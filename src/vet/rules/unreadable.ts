import type { Evidence } from '../evidence.ts';
import type { FileSummary } from '../report.ts';
import { defineRule } from './rule.ts';

export const unreadableFile = defineRule('unreadable-file', 'incomplete', {
  title: 'A file could not be read',
  why: 'It is encrypted, damaged, nested too deeply or too large once unpacked, so nothing is known about what it holds.',
  advice: 'Ask the author for the content as plain files.',
});

export const unreadableSkill = defineRule('unreadable-skill', 'incomplete', {
  title: 'The skill could not be read',
  why: 'It is over a limit, has an unsafe file name or cannot be opened, so none of it was scanned.',
  advice: 'Mend what the message names, and scan again.',
});

/** Accounts for a file that could not be read. */
export function unreadable(evidence: Evidence, path: string, type: string, reason: string): FileSummary {
  evidence.find(unreadableFile, { file: path, line: 1 }, reason);
  return { type, read: 'unread', reason };
}
