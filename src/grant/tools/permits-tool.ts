import { matchesWildcard } from '../../text/wildcard.ts';
import { toolKey, type ToolRule } from './tool-rule.ts';

/** Whether a rule permits fetching from a host: `WebFetch`, or `WebFetch(domain:*.example.com)`. */
export function listsFetch(rules: readonly ToolRule[], host: string): boolean {
  return rules.some((rule) =>
    rule.kind === 'fetch' ? !rule.pattern || matchesWildcard(hostPattern(rule.pattern), host) : rule.kind === 'any',
  );
}

/** The hosts that rules name outright. */
export function listedHosts(rules: readonly ToolRule[]): string[] {
  return rules.flatMap((rule) => (rule.kind === 'fetch' && rule.pattern ? [hostPattern(rule.pattern)] : []));
}

/** Whether a rule permits any other tool. `argument` is what the call names, such as a skill or a kind of subagent. */
export function listsTool(rules: readonly ToolRule[], tool: string, argument = ''): boolean {
  return rules.some((rule) => {
    if (rule.kind !== 'named') return rule.kind === 'any';
    const pattern = rule.pattern?.replace(/^\/|[: ]\*$/g, '');
    return namesTool(rule.name, tool) && (!pattern || matchesWildcard(pattern, argument));
  });
}

function hostPattern(pattern: string): string {
  return pattern
    .toLowerCase()
    .replace(/^(domain:\s*)?(https?:\/\/)?/, '')
    .replace(/[:/].*/, '');
}

/** An MCP tool is `mcp__server__tool`, `server:tool` or `server/tool`, and `mcp__server` is all of a server's tools. */
function namesTool(name: string, tool: string): boolean {
  if (matchesWildcard(toolKey(name), toolKey(tool))) return true;
  const [, server, action] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  const [, wantedServer, wantedAction = '*'] =
    /^mcp__?(.+?)(?:__(.+))?$/.exec(name) ?? /^([^:/]+)[:/](.+)$/.exec(name) ?? [];
  if (!server || !action || !wantedServer) return false;
  const fits = (pattern: string, text: string) => matchesWildcard(mcpSpelling(pattern), mcpSpelling(text));
  return fits(wantedServer, server) && fits(wantedAction, action);
}

/** Agents replace the punctuation in a server's name, each in its own way. */
function mcpSpelling(name: string): string {
  return name.toLowerCase().replace(/[^\w*]/g, '_');
}
