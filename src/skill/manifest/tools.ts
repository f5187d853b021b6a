/**
 * The tools of an `allowed-tools` value, given as a list or as text parted by spaces or commas.
 *
 * @example parseToolList('Bash(git add:*), Read') // ['Bash(git add:*)', 'Read']
 */
export function parseToolList(value: unknown): string[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  // A flow list parts `Bash(a, b)` at its comma, so the items are joined again first.
  const text = items.filter((item) => typeof item === 'string').join(', ');
  const tools = new Set<string>();
  let tool = '';
  let depth = 0;
  for (const character of `${text.trim().replace(/^\[(.*)\]$/s, '$1')} `) {
    if (character === '(') depth++;
    if (character === ')' && depth > 0) depth--;
    if (depth > 0 || !/[\s,]/.test(character)) {
      tool += character;
    } else if (tool) {
      tools.add(tool.replace(/^(["'])(.*)\1$/s, '$2'));
      tool = '';
    }
  }
  if (tool) tools.add(tool.trim());
  return [...tools];
}
