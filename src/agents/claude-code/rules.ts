/** Claude Code's rule for reading all of a folder. Its path is a gitignore pattern. */
export function readRule(folder: string): string {
  return `Read(/${folder.replace(/[[\]*?]/g, '\\$&')}/**)`;
}

/**
 * Adds rules to the `--settings` among these arguments, of which Claude Code takes only one. `--allowedTools` will not
 * do for a path: it is cut at a space or comma that follows a `)`, and each piece is a rule.
 */
export function withPermitted(args: readonly string[], allow: readonly string[]): string[] {
  const at = args.indexOf('--settings') + 1;
  return args.with(at, JSON.stringify({ ...(JSON.parse(args[at]!) as object), permissions: { allow } }));
}
