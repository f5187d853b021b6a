import { isRecord } from '../../text/record.ts';
import { manifestName } from '../manifest/manifest.ts';

/** For each file of a copy, the paths that are written in it and what each becomes. */
export type Rewrites = Record<string, Record<string, string>>;

export const skillFolderVariable = '${CLAUDE_SKILL_DIR}';
export const scriptFolderCommand = '$(dirname "$0")';

/** A skill's own hooks know its folder by this name only. */
const hookFolderVariable = '${CLAUDE_PLUGIN_ROOT}';
const frontmatterHooks = /^hooks:.*(?:\r?\n(?:[ \t-].*|(?=\r?\n)))*/m;

const pathStart = String.raw`(?<![\w.~$-]|[\w.~-]/)`;
const pathEnd = String.raw`(?![\w-]|\.\w|(?<!/)/)`;
const plainPath = /^(?:\$\{\w+\}|\$\w+|\{baseDir\}|\$\(dirname "\$0"\))?[\p{L}\p{M}\p{N}_./@%+-]+$/u;

/** Replaces whole paths, and keeps every other byte. Locks depend on this giving the same result in every release. */
export function rewritePaths(path: string, bytes: Uint8Array, rewrites: Record<string, string>): Uint8Array {
  const asBytes = (text: string) => Buffer.from(text).toString('latin1');
  const table = new Map(Object.entries(rewrites).map(([from, to]) => [asBytes(from), asBytes(to)]));
  if (table.size === 0) return bytes;
  const longestFirst = [...table.keys()].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((from) => from.replace(/[^\w/\x80-\xff]/g, '\\$&'));
  const text = Buffer.from(bytes).toString('latin1');
  const hooks = path === manifestName ? frontmatterHooks.exec(text.slice(0, text.indexOf('\n---') + 1)) : null;
  const rewritten = text.replace(
    new RegExp(`${pathStart}(?:${escaped.join('|')})${pathEnd}`, 'g'),
    (from, at: number) =>
      hooks && at > hooks.index && at < hooks.index + hooks[0].length
        ? table.get(from)!.replace(skillFolderVariable, () => hookFolderVariable)
        : table.get(from)!,
  );
  return Buffer.from(rewritten, 'latin1');
}

/** Whether one path may stand for another. A stranger's lock must not be able to put words or commands into a skill. */
export function isRewrite(from: string, to: unknown): boolean {
  return /\/|\.md$/i.test(from) && !from.includes('\n') && typeof to === 'string' && plainPath.test(to);
}

export function isRewrites(value: unknown): value is Rewrites {
  return (
    isRecord(value) &&
    Object.values(value).every(
      (table) => isRecord(table) && Object.entries(table).every(([from, to]) => isRewrite(from, to)),
    )
  );
}
