import { isServiceQuery } from '../../programs/queries.ts';
import { commandSynonyms } from '../../programs/synonyms.ts';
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
  const rules = parseToolRules(tools);
  return needsNoEntry(words) || [words, ...commandSynonyms(words)].some((each) => listsCommand(rules, each));
}

/** Whether a command only reads. `tee` is a redirection by another name, and is judged by the file that it writes. */
export function needsNoEntry(words: readonly string[]): boolean {
  return onlyReads(withoutExec(words)) || isGitQuery(words) || isServiceQuery(words) || words[0] === 'tee';
}

/** What `find -exec` starts is judged as a command of its own. A `+` ends that only after `{}`. */
function withoutExec(words: readonly string[]): readonly string[] {
  const start = words[0] === 'find' ? words.indexOf('-exec') : -1;
  const end = words.findIndex((word, index) => index > start && (word === ';' || word === '+'));
  if (start < 0 || end < 0 || (words[end] === '+' && words[end - 1] !== '{}')) return words;
  return words.toSpliced(start, end - start + 1);
}
