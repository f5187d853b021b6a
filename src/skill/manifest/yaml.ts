const deepIndent = /^[ \t-]{200}/m;
const maxBracketDepth = 100;
const maxAliasCount = 50;

/**
 * Parses YAML strictly, giving the value or the first error. The library is loaded on first use: that takes longer than
 * most commands, and most frontmatter never needs it.
 */
export function parseYaml(text: string): { value: unknown; error?: undefined } | { error: string; line: number } {
  if (deepIndent.test(text) || deepestBracket(text) > maxBracketDepth)
    return { error: 'it is nested too deeply', line: 1 };
  const { parseDocument } = require('yaml') as typeof import('yaml');
  const document = parseDocument(text, { prettyErrors: false, uniqueKeys: false, logLevel: 'silent' });
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (error) return { error: error.message, line: text.slice(0, error.pos[0]).split('\n').length };
  try {
    return { value: document.toJS({ maxAliasCount }) as unknown };
  } catch (cause) {
    if (cause instanceof ReferenceError) return { error: cause.message, line: 1 };
    throw cause;
  }
}

function deepestBracket(text: string): number {
  let depth = 0;
  let deepest = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = bracket === '[' || bracket === '{' ? depth + 1 : Math.max(depth - 1, 0);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
