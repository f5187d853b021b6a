import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import MarkdownIt from 'markdown-it';
import type { Bundle } from '../../skill/bundle.ts';
import { manifestName, type Manifest } from '../../skill/manifest/manifest.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { oneLine } from '../../text/printable.ts';
import { warning, type Remark } from './remark.ts';

interface Reference {
  target: string;
  line: number;
  /** A `link` must lead somewhere. A path in `prose` or in an `example` may be one of the user's project. */
  kind: 'link' | 'prose' | 'example';
}

/** Follows references out from SKILL.md, and warns of those that lead nowhere or lie more than one step away. */
export function checkReferences(bundle: Bundle, manifest: Manifest): Remark[] {
  const files = new Map(bundle.files.map((file) => [file.path, file]));
  const folders = new Set(['.']);
  for (const path of files.keys()) for (let up = parentPath(path); up; up = parentPath(up)) folders.add(up);

  const remarks: Remark[] = [];
  const reached = new Set([manifestName]);
  const reported = new Set<string>();
  // A set's loop also visits what is added during it, so this is breadth first.
  for (const file of reached) {
    const isRoot = file === manifestName;
    const text = isRoot ? manifest.body : new TextDecoder().decode(files.get(file)!.bytes);
    // Parsing is most of the work, and many documents refer to no other.
    if (!isRoot && !/\.md\b|\](\(|: *)(?! |https?:|#)/.test(text)) continue;
    const chained: Reference[] = [];
    for (const reference of referencesIn(text, isRoot ? manifest.bodyLine : 1)) {
      const { target, line, kind } = reference;
      const places = [posix.join(parentPath(file), target), posix.join(target)].map((path) => path.replace(/\/$/, ''));
      const found = places.find((path) => files.has(path) || folders.has(path));
      if (found?.endsWith('.md') && files.has(found) && !reached.has(found)) {
        reached.add(found);
        if (!isRoot) chained.push(reference);
      }
      if (found !== undefined || reported.has(places[0]!)) continue;
      const top = /^(scripts|references|assets)\//.exec(places[0]!)?.[1];
      if (kind !== 'link' && !(isRoot && top && (kind === 'prose' || folders.has(top)))) continue;
      const fault = /^\.\.(\/|$)/.test(places[0]!)
        ? 'is outside the skill; it comes along only where the skill is added or published from its repository'
        : 'is not in the skill';
      reported.add(places[0]!);
      remarks.push(warning('broken-reference', line, `${oneLine(target, 120)} ${fault}`, file));
    }
    const [first] = chained;
    if (first) {
      const others = chained.length > 1 ? `, like ${chained.length - 1} more` : '';
      const message = `${oneLine(first.target, 120)} is reached only through this file${others}; link it from SKILL.md`;
      remarks.push(warning('chained-reference', first.line, message, file));
    }
  }
  return remarks;
}

let markdown: InstanceType<typeof MarkdownIt> | undefined;
const skillFolder = /(\$\{?CLAUDE_SKILL_DIR\}?|\{baseDir\})\//g;

function referencesIn(text: string, firstLine: number): Reference[] {
  const references: Reference[] = [];
  const mention = (content: string, line: number, kind: Reference['kind']) =>
    content.split('\n').forEach((row, offset) => {
      for (const [word] of row.matchAll(/[\p{L}\p{N}_./*<>{}$~:@-]+/gu)) {
        const target = word.replace(/[.:]+$/, '');
        if (/^[^/]/.test(target) && /\.[a-z]\w{0,7}$/i.test(target) && !/[*<>{}$~:@]/.test(target))
          references.push({ target, line: line + offset, kind });
      }
    });

  let line = firstLine;
  for (const block of (markdown ??= new MarkdownIt({ html: true })).parse(text.replace(skillFolder, ''), {})) {
    if (block.map) line = firstLine + block.map[0];
    if (block.type === 'fence') mention(block.content, line + 1, 'example');
    if (block.type === 'code_block' || block.type === 'html_block') mention(block.content, line, 'example');
    let label = false;
    for (const token of block.children ?? []) {
      const address = token.attrGet('href') ?? token.attrGet('src');
      const target = unescape(String(address ?? '').replace(/[#?].*/, ''));
      if (/[./]/.test(target) && !/^([a-z][\w+.-]*:|[/~])|[<>{}$*]/i.test(target))
        references.push({ target, line, kind: 'link' });
      if (token.type === 'link_open' || token.type === 'link_close') label = token.type === 'link_open';
      else if (token.type.endsWith('break')) line++;
      else if (!label && (token.type === 'text' || token.type === 'code_inline')) mention(token.content, line, 'prose');
    }
  }
  return references;
}
