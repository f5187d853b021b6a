import { listsFetch, listsTool } from '../../grant/tools/permits-tool.ts';
import { parseToolRules } from '../../grant/tools/tool-rule.ts';

const namedTool = /\b(WebFetch|WebSearch|mcp__[\w-]+__[\w-]+)\b/g;
const delegates = /\bsub-?agents?\b|\b(Agent|Task)`? tool\b/i;
/** An order to change files, at the start of a sentence or clause, or the tool by its name. */
const edits =
  /(?:^[\W\d]*|, |\b(?:and|then) )(?:fix|edit|implement|refactor|rewrite|(?:write|save|create|update|generate|append)\b.{0,60}?(?:\bfiles?\b|\w\.[a-z]{2,4}\b))\b|\b(?:Write|Edit)`? tool\b/i;
const forbids = /\b(not|never|no|without|avoid)\b|n['’]t\b/i;
const sentenceEnd = /(?<=[.!?:;])\s|\n/;
const longestSentence = 500;
const mostSentences = 5000;

/**
 * The tools other than the shell that instructions call for and `allowed-tools` lacks, each with its line. A list that
 * permits no command and no edit is a deliberate limit, so nothing is read into its skill's wording.
 */
export function toolsInProse(text: string, allowed: readonly string[]): { tool: string; line: number }[] {
  const rules = parseToolRules(allowed);
  if (rules.every(({ kind }) => kind === 'read' || kind === 'named' || kind === 'fetch')) return [];
  const isListed = (tool: string) =>
    tool === 'Write'
      ? rules.some(({ kind }) => kind === 'write' || kind === 'any')
      : tool === 'WebFetch'
        ? rules.some(({ kind }) => kind === 'fetch') || listsFetch(rules, '')
        : listsTool(rules, tool);
  const sentences = text
    .replace(/^---\r?\n.*?\n---/s, (frontmatter) => frontmatter.replace(/[^\n]/g, ''))
    .split('\n')
    .flatMap((row, index) =>
      row.split(sentenceEnd).map((said) => ({ said: said.slice(0, longestSentence), line: index + 1 })),
    )
    .filter(({ said }) => said && !forbids.test(said))
    .slice(0, mostSentences);
  return sentences
    .flatMap(({ said, line }) =>
      [
        ...(said.match(namedTool) ?? []),
        ...(delegates.test(said) ? ['Agent'] : []),
        ...(edits.test(said) ? ['Write'] : []),
      ].map((tool) => ({ tool, line })),
    )
    .filter(({ tool }) => !isListed(tool));
}
