/** The agents' own commands that make them load more code, and the file that each changes. */
const changes: [program: string, words: RegExp, path: string][] = [
  ['claude', /^mcp add/, '~/.claude.json'],
  ['claude', /^plugins? (install|i|enable|disable|marketplace add) /, '~/.claude/plugins'],
  ['codex', /^mcp add /, '~/.codex/config.toml'],
];

export function settingsChangedBy(program: string, args: readonly string[]): string[] {
  return changes.flatMap(([name, words, path]) =>
    name === program && words.test(args.slice(0, 4).join(' ')) ? [path] : [],
  );
}
