import { isServiceQuery } from '../../programs/queries.ts';
import { onlyReads } from '../../programs/table.ts';
import { isGitQuery } from '../../programs/table/git.ts';
import { listsCommand } from './lists-command.ts';
import { parseToolRules } from './tool-rule.ts';

/**
 * Whether an `allowed-tools` list permits one simple command. A command that only reads needs no entry.
 *
 * @example permitsCommand(['Bash(git add:*)'], ['git', 'add', '.']) // true
 */
export function permitsCommand(tools: readonly string[], words: readonly string[]): boolean {
  return needsNoEntry(words) || listsCommand(parseToolRules(tools), words);
}

/** Whether a command only reads. `tee` is a redirection by another name, and is judged by the file that it writes. */
export function needsNoEntry(words: readonly string[]): boolean {
  return onlyReads(words) || isGitQuery(words) || isServiceQuery(words) || words[0] === 'tee';
}
