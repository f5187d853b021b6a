import { SkillmoatError } from '../../error.ts';
import { count } from '../../text/wording.ts';
import { maxFolderDepth } from '../paths.ts';
import { isWithin, parentPath, type Tree, type TreeEntry } from './tree.ts';

const absolutePath = /^([a-z]:)?[\\/]/i;

const mostEntries = 500_000;
const maxLinkHops = 32;
export const maxLinkBytes = 4096;

/** Every entry below these folders, level by level. Links are not followed, and `.git` is left out. */
export async function walk(
  tree: Tree,
  folders: readonly TreeEntry[],
  enter: (folder: TreeEntry) => boolean = () => true,
): Promise<TreeEntry[]> {
  const found: TreeEntry[] = [];
  for (let level = folders, depth = 0; level.length > 0; depth++) {
    if (depth > maxFolderDepth) throw tooLarge(`folders nested more than ${maxFolderDepth} deep`);
    const next: TreeEntry[] = [];
    // In slices, so that a tree that repeats one huge folder is refused before it fills memory.
    for (let start = 0; start < level.length; start += 256) {
      for (const entry of (await tree.list(level.slice(start, start + 256))).flat()) {
        if (entry.name === '.git') continue;
        if (found.push(entry) > mostEntries) throw tooLarge(`more than ${count(mostEntries, 'file')}`);
        if (entry.kind === 'folder' && enter(entry)) next.push(entry);
      }
    }
    level = next;
  }
  return found;
}

/** The entry at a path, following links as long as they stay inside `boundary`. Nothing outside it is looked at. */
export async function entryAt(tree: Tree, path: string, boundary = ''): Promise<TreeEntry | undefined> {
  const trail = [tree.root];
  const ahead = path.split('/');
  for (let hops = 0, name; (name = ahead.shift()) !== undefined;) {
    const here = trail.at(-1)!;
    if (name === '' || name === '.') continue;
    if (here.kind !== 'folder') return undefined;
    if (name === '..') {
      if (trail.length === 1) return undefined;
      trail.pop();
      continue;
    }
    const entry = entryNamed((await tree.list([here]))[0]!, name);
    if (!entry || name === '.git' || !(isWithin(boundary, entry.path) || isWithin(entry.path, boundary)))
      return undefined;
    if (entry.kind !== 'link') {
      trail.push(entry);
      continue;
    }
    const target = await linkTarget(tree, entry);
    if (++hops > maxLinkHops || absolutePath.test(target)) return undefined;
    ahead.unshift(...target.split('/'));
  }
  return isWithin(boundary, trail.at(-1)!.path) ? trail.at(-1) : undefined;
}

const indexes = new WeakMap<TreeEntry[], Map<string, TreeEntry>>();

/** Every skill of a source is looked up in the same listing. Of a name that is given twice, the first counts. */
function entryNamed(listing: TreeEntry[], name: string): TreeEntry | undefined {
  if (!indexes.has(listing)) indexes.set(listing, new Map(listing.toReversed().map((entry) => [entry.name, entry])));
  return indexes.get(listing)!.get(name);
}

/** What a link in a skill's folder may lead to, if anything. A folder that holds the link itself would never end. */
export async function followLink(tree: Tree, link: TreeEntry, skillFolder: string): Promise<TreeEntry | undefined> {
  const target = await entryAt(tree, link.path, tree.sharesLinks ? '' : skillFolder);
  return target?.kind === 'file' || (target?.kind === 'folder' && !isWithin(target.path, parentPath(link.path)))
    ? target
    : undefined;
}

export async function linkTarget(tree: Tree, link: TreeEntry): Promise<string> {
  const [content] = await tree.read([link], (_entry, size) => {
    if (size > maxLinkBytes) throw tooLarge(`a link, ${link.path}, whose target is over 4 KB long`);
  });
  return new TextDecoder().decode(content!.bytes);
}

function tooLarge(what: string): SkillmoatError {
  return new SkillmoatError('too_large', `the source has ${what}`, {
    kind: 'refused',
    hint: 'name the folder that holds the skill',
  });
}
