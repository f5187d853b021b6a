import { unless } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { isPinned } from './lock-entry.ts';
import { readLock } from './lock-file.ts';
import { Placements } from './placements.ts';
import { globalScope, projectScope } from './scope.ts';
import { isFolder } from './status.ts';

/** The whole plugins of the project's lock and the user's that are on disk. A catalog lists only their skills. */
export function installedPlugins(context: Context): { name: string; path: string }[] {
  return [projectScope(context), globalScope(context)].flatMap((scope) => {
    const placements = new Placements(context, scope);
    return [...(unless(['invalid_lock'], () => readLock(scope))?.skills ?? [])].flatMap(([name, entry]) => {
      const path = isPinned(entry) && entry.wholePlugin && placements.of(name, entry)[0]!.path;
      return path && isFolder(path) ? { name, path } : [];
    });
  });
}
