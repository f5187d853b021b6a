import { subagentHost } from '../../agents/agents.ts';
import { createBundle, manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { parseFrontmatter, type FrontmatterEntry } from '../../skill/manifest/frontmatter.ts';
import { decodeManifest, manifestName } from '../../skill/manifest/manifest.ts';

const plainWord = /^[a-z][\w.-]*$/i;
const yamlKeyword = /^(true|false|null)$/i;
const afterLineEnd = /(?<=\n|\r(?!\n))/;
const firstLineEnd = /\r\n?|\n|$/;

/** The skill with another `name`. Every other byte stays. */
export function renamed(bundle: Bundle, name: string): Bundle {
  const line = `name: ${plainWord.test(name) && !yamlKeyword.test(name) ? name : JSON.stringify(name)}`;
  return withManifest(bundle, (lines, entries, end, closing) => {
    const entry = entries.find(({ key }) => key === 'name');
    if (closing === undefined) return [`---${end}${line}${end}---${end}`, ...lines];
    return entry
      ? lines.toSpliced(entry.line - 1, lengthOf(entry), line + end)
      : lines.toSpliced(closing, 0, line + end);
  });
}

/** For an agent that refuses keys that it does not know. */
export function withReducedFrontmatter(bundle: Bundle): Bundle {
  return withManifest(bundle, (lines, entries, _end, closing) => {
    const dropped = entries.flatMap(({ key, line }, index) =>
      subagentHost.frontmatterKeys!.includes(key)
        ? []
        : [[line - 1, (entries[index + 1]?.line ?? closing! + 1) - 1] as const],
    );
    return lines.filter((_line, index) => !dropped.some(([from, to]) => index >= from && index < to));
  });
}

type Edit = (
  lines: string[],
  entries: FrontmatterEntry[],
  lineEnd: string,
  closingIndex: number | undefined,
) => string[];

/** Edits lines as Latin-1, which keeps bytes that are not valid UTF-8. */
function withManifest(bundle: Bundle, edit: Edit): Bundle {
  const bytes = Buffer.from(manifestBytes(bundle));
  const { entries, present, bodyLine } = parseFrontmatter(decodeManifest(bytes));
  const lines = bytes.toString('latin1').split(afterLineEnd);
  const original = new Set(lines);
  const sorted = [...entries.values()].sort((a, b) => a.line - b.line);
  const edited = edit(lines, sorted, firstLineEnd.exec(lines[0]!)![0] || '\n', present ? bodyLine - 2 : undefined);
  const manifest = Buffer.concat(edited.map((line) => Buffer.from(line, original.has(line) ? 'latin1' : 'utf8')));
  return createBundle(
    bundle.files.map((file) => (file.path === manifestName ? { ...file, bytes: manifest } : file)),
    bundle.oddities,
  );
}

function lengthOf({ source }: FrontmatterEntry): number {
  return source.trimEnd().split('\n').length;
}
