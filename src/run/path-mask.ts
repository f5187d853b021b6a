import { realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { runPoliciesFolder } from './store.ts';

type Place = readonly [folder: string, shownAs: string];

/**
 * Takes this machine's folders out of text that may leave it. A folder shown as `.` makes the paths in it relative.
 *
 * @example pathMask(context, [['/srv/shop', '.']])('/srv/shop/a.md /home/ada/b.md') // 'a.md ~/b.md'
 */
export function pathMask(context: Context, places: readonly Place[] = []): (text: string) => string {
  const own = Object.entries(context.folders).map(([name, folder]): Place => [folder, `<${name}>`]);
  const all: Place[] = [[context.home, '~'], ...own, [runPoliciesFolder(context), '<policies>'], ...places];
  const names = new Map(
    all.flatMap(([folder, name]) => [folder, realPath(folder)].map((path) => [path, name] as const)),
  );
  const longestFirst = [...names.keys()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((path) => path.replace(/[^\w/]/g, '\\$&'));
  const pattern = new RegExp(`(?<![\\w.])(${escaped.join('|')})(?![\\w-]|\\.\\w)(/?)`, 'g');
  return (text) =>
    text
      .replace(pattern, (_, folder: string, slash: string) => {
        const name = names.get(folder)!;
        return name === '.' && slash ? '' : name + slash;
      })
      .replace(/<policies>\/\w+\/skillmoat\.json/g, 'the team policy')
      .replace(/<state>\/guard\/runs\/\w+\/(?:\w+\/)?skillmoat\b/g, 'skillmoat');
}
