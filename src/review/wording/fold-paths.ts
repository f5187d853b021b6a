import { tokenNames } from '../../programs/places/table.ts';
import { groupBy } from '../../text/order.ts';
import { matchesWildcard } from '../../text/wildcard.ts';

/** Where each system keeps a program's own folder. Portable code names the same folder under several of them. */
const appData = /^~\/(\.config|\.cache|\.local\/(share|state)|library\/(application support|caches)|appdata\/\w+)\//i;

/**
 * Tells the paths in one program's folder as that folder, and still names the files that look like secrets.
 *
 * @example foldPaths([{ text: '~/.x/cookies.json' }, { text: '~/.x/log' }]) // [{ text: '~/.x (cookies.json)' }]
 */
export function foldPaths<Item extends { text: string }>(items: readonly Item[]): Item[] {
  return Array.from(groupBy(items, ({ text }) => ownerOf(text)).values(), (group) => {
    const base = baseOf(group[0].text);
    const paths = group.map(({ text }) => text.slice(baseOf(text).length).split('/'));
    const first = paths[0]!;
    const differsAt = first.findIndex((part, index) => paths.some((parts) => parts[index] !== part));
    const shared = differsAt === -1 ? first : first.slice(0, differsAt);
    const secrets = new Set(
      paths.flatMap((parts) => (parts.length > shared.length ? parts.slice(-1).filter(looksSecret) : [])),
    );
    return {
      ...group[0],
      text: `${base}${shared.join('/')}${secrets.size > 0 ? ` (${[...secrets].join(', ')})` : ''}`,
    };
  });
}

function baseOf(path: string): string {
  return appData.exec(path)?.[0] ?? '';
}

function ownerOf(path: string): string {
  const base = baseOf(path);
  const depth = base ? 1 : path.startsWith('~/') ? 2 : 3;
  return `${base && 'app data '}${path.slice(base.length).split('/').slice(0, depth).join('/')}`;
}

function looksSecret(name: string): boolean {
  return tokenNames.split(/\s+/).some((pattern) => matchesWildcard(pattern, name.toLowerCase()));
}
