export const continuedLine = /(?<!\\)\n/;
const assignment = /^(?:export |override )?([\w.-]+)[ \t]*([:?+!]{0,3})=[ \t]*([^]*)/;
const recipe = /^(?:[ \t]+|[^\s#][^:=\n]{0,200}:[^;=\n]{0,200};)[ \t]*[@+-]*([^]*)/;
const references =
  /\$\$|\$\(shell |\$[({]([A-Za-z_]\w*)[)}]|\{\{ ?(\w+) ?\}\}|\$\((?:call|if|foreach|[a-z-]+) |\$[@<^*?]/g;
const ruleHead = /^@?([^\s#:=][^:\n]{0,200})::?(?!=)([^;#]*)/;
const staysInRule = /^(\s|#|$|ifn?(eq|def)\b|else\b|endif\b)/;
const variableUse = /(?<=\$\{)\w+(?=\})/g;
const mostLines = 256;

/** One logical line of a Makefile or justfile as shell, if it is a command or an assignment. `unknown` stands for `$@` and the like. */
export function makeLineAsShell(line: string, unknown: string): string | undefined {
  const expand = (text: string) => withShellReferences(text, unknown);
  const [, name, operator, value = ''] = assignment.exec(line) ?? [];
  const variable = name?.replace(/\W/g, '_');
  if (operator === '!') return `${variable}=$(${expand(value)})`;
  if (name)
    return `${variable}="${expand(value.replace(/^(["'])(.*)\1$/, '$2').replace(/^[^$]*$/, (plain) => plain.replace(/["`]/g, '')))}"`;
  const command = recipe.exec(line)?.[1] ?? (line.startsWith('$(shell ') ? line : undefined);
  return command === undefined ? undefined : expand(command);
}

/** The commands that some targets run, with those of their prerequisites. Each comes after the assignments that it uses. */
export function recipesOf(text: string, targets: readonly string[]): string[] {
  const { rules, variables } = readRules(text);
  const wanted = new Set(
    targets.length > 0 ? targets : [...rules.keys()].filter((name) => !/^\.|%/.test(name)).slice(0, 1),
  );
  for (const target of wanted) for (const needed of rules.get(target)?.needs ?? []) wanted.add(needed);
  const lines = [...wanted].flatMap((target) => rules.get(target)?.lines ?? []).slice(0, mostLines);
  return lines.map((line) => {
    const parts = [makeLineAsShell(line, '$1') ?? ''];
    const used = new Set(parts[0]!.match(variableUse));
    for (const name of used) {
      if (parts.length > mostLines || !variables.has(name)) continue;
      parts.unshift(makeLineAsShell(variables.get(name)!, '$1')!);
      for (const inner of parts[0]!.match(variableUse) ?? []) used.add(inner);
    }
    return parts.join('\n');
  });
}

function readRules(text: string) {
  const rules = new Map<string, { needs: string[]; lines: string[] }>();
  const variables = new Map<string, string>();
  let open: string[] = [];
  for (const line of text.replaceAll('\r\n', '\n').split(continuedLine)) {
    if (!staysInRule.test(line)) {
      const [, variable] = assignment.exec(line) ?? [];
      const [, names = '', needs = ''] = (!variable && ruleHead.exec(line)) || [];
      if (variable) variables.set(variable, line);
      open = names.match(/\S+/g) ?? [];
      for (const name of open) {
        if (!rules.has(name)) rules.set(name, { needs: [], lines: [] });
        for (const [needed] of needs.matchAll(/[^\s\\|]+/g)) rules.get(name)!.needs.push(needed);
      }
    }
    if (recipe.test(line)) for (const name of open) rules.get(name)!.lines.push(line);
  }
  return { rules, variables };
}

/** Make's references, as a shell would write them. A function's arguments stay, for the `$(shell …)` among them. */
function withShellReferences(text: string, unknown: string): string {
  return text.replace(references, (all, name, just) => {
    if (name ?? just) return name === 'MAKE' ? 'make' : `\${${name ?? just}}`;
    return all === '$$' ? '$' : all === '$(shell ' ? '$(' : all.startsWith('$(') ? '$(echo ' : unknown;
  });
}
