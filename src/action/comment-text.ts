import { code } from '../text/markdown.ts';
import { count } from '../text/wording.ts';
import type { GateStep } from './gate.ts';

/** GitHub takes 65,536 characters. */
const longestComment = 60_000;
const mostOutputLines = 15;

export interface PullRequestReport {
  /** The project's folder in the repository; empty for its root. */
  folder: string;
  steps: GateStep[];
  /** A section for each skill. */
  changes: string[];
  /** Warnings, as Markdown. */
  notes: string[];
}

export function commentText({ folder, steps, changes, notes }: PullRequestReport): string {
  const failed = steps.filter(({ passed }) => !passed);
  const changed =
    changes.length > 0 ? `${count(changes.length, 'skill')} changed in the lock` : 'no change in the lock';
  const parts = [
    `### Skills${folder && ` of ${code(folder)}`}: ${changed}, and the gate ${failed.length > 0 ? 'fails' : 'passes'}`,
    ...notes,
    ...failed.map(({ command, output }) => `**${code(command)} failed.** Its output ends:\n\n${ending(output)}`),
  ];
  let room = longestComment - parts.join('\n\n').length;
  const shown = changes.filter((section) => (room -= section.length + 2) > 0);
  const rest = changes.length - shown.length;
  return [
    ...parts,
    ...shown,
    ...(rest > 0 ? [`**And ${count(rest, 'more skill')}: read the lock's diff.**`] : []),
  ].join('\n\n');
}

function ending(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim());
  return lines.slice(-mostOutputLines).map(code).join('<br>\n');
}
