/**
 * One entry of `allowed-tools`, whichever agent's words it is in. Without a `pattern` it covers every use.
 *
 * `scripts` is running the skill's own scripts. `named` is any other tool, MCP tools included; its name may hold `*`.
 */
export type ToolRule =
  | { kind: 'any' | 'scripts' }
  | { kind: 'shell' | 'read' | 'write' | 'fetch'; pattern?: string }
  | { kind: 'named'; name: string; pattern?: string };

const families: Record<Exclude<ToolRule['kind'], 'named' | 'any'>, string> = {
  shell: 'bash shell powershell monitor terminal execute execcommand runcommand runshellcommand runinterminal',
  scripts: 'runscript runscripts',
  read: 'read readfile readfiles readmanyfiles view glob grep ls listfiles listdirectory notebookread viewimage',
  write: 'write writefile edit editfile editfiles multiedit notebookedit createfile applypatch',
  fetch: 'webfetch fetch',
};

const kinds = new Map(
  Object.entries(families).flatMap(([kind, names]) =>
    names.split(' ').map((name) => [name, kind as keyof typeof families] as const),
  ),
);

const renamed = new Map([
  ['task', 'agent'],
  ['spawnagent', 'agent'],
  ['slashcommand', 'skill'],
]);

/** The form in which tools' names are compared: `web_search` and `WebSearch` are one tool, as are `Task` and `Agent`. */
export function toolKey(name: string): string {
  const key = name.startsWith('mcp__') ? name.toLowerCase() : name.toLowerCase().replace(/[_-]/g, '');
  return renamed.get(key) ?? key;
}

/** @example parseToolRules(['Bash(git add:*)', 'read_file']) // [{ kind: 'shell', pattern: 'git add:*' }, { kind: 'read' }] */
export function parseToolRules(tools: readonly string[]): ToolRule[] {
  return tools.flatMap(parseEntry);
}

/** Whether an entry permits every shell command, as a bare `Bash` does. */
export function isUnrestrictedShell(tool: string): boolean {
  return parseEntry(tool).some(permitsAnyCommand);
}

export function permitsAnyCommand(rule: ToolRule): boolean {
  return rule.kind === 'any' || (rule.kind === 'shell' && !rule.pattern);
}

function parseEntry(entry: string): ToolRule[] {
  const [, name = entry.trim(), inside = ''] = /^([^()]+?)\s*\((.*)\)$/s.exec(entry.trim()) ?? [];
  if (name === '*') return [{ kind: 'any' }];
  const kind = kinds.get(toolKey(name));
  if (kind === 'scripts') return [{ kind }];
  return alternatives(inside.trim()).map((pattern) => ({
    ...(kind ? { kind } : { kind: 'named', name }),
    ...(!/^(\*?:)?\*?$/.test(pattern) && { pattern }),
  }));
}

/** `Bash(git add:*, git commit:*)` is two patterns. Any other comma belongs to the command. */
function alternatives(inside: string): string[] {
  const pieces = inside.split(',').map((piece) => piece.trim());
  return pieces.every((piece) => /.\*$|^domain:/.test(piece)) ? pieces : [inside];
}
