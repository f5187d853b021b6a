import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { SourceKind } from './kind.ts';

const inHome = /^~([\\/]|$)/;
const dottedOrOnDrive = /^(\.\.?([\\/]|$)|\.\w|[a-z]:[\\/])/i;

export const folder: SourceKind<{ kind: 'folder'; path: string }> = {
  parse(text, { home, cwd }) {
    if (inHome.test(text)) return { kind: 'folder', path: join(home, text.slice(1)) };
    return isAbsolute(text) || dottedOrOnDrive.test(text) ? { kind: 'folder', path: resolve(cwd, text) } : undefined;
  },
  fromLock: { local: ({ source }, root) => ({ kind: 'folder', path: resolve(root, source) }) },
  names: ({ path }, root) => [relativeSource(root, path), path.split(sep).join('/')],
  open: async ({ context }, { path }) => (await import('./folder/open-folder.ts')).openFolder(context, path),
};

/** A folder as a project's lock spells it: `./skills` or `../shared`. */
export function relativeSource(root: string, target: string): string {
  const path = relative(root, target).split(sep).join('/');
  return /^(\.\.(\/|$)|[a-z]:)/i.test(path) ? path : `./${path}`.replace(/\/$/, '');
}
