import type { Places } from './act.ts';

export function isBelow(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Whether a path could be anywhere. */
export function isUnplaced(path: string): boolean {
  return path.startsWith('*');
}

/** A path as a grant would hold it: relative inside the project, and from `~` inside the home folder. */
export function grantPath(path: string, { project, home }: Pick<Places, 'project' | 'home'>): string {
  if (project !== home && path.startsWith(`${project}/`)) return path.slice(project.length + 1);
  return isBelow(home, path) ? `~${path.slice(home.length)}` : path;
}

/** Whether a path lies in a temp folder. The part of one that holds the project or the home is no scratch space. */
export function isScratch(path: string, { project, home, temp }: Places): boolean {
  return temp.some((folder) => {
    if (!isBelow(folder, path)) return false;
    const entry = `${folder}/${path.slice(folder.length + 1).split('/')[0]}`;
    return path === folder || ![project, home].some((kept) => isBelow(entry, kept));
  });
}

/** Whether a path is neither the project's, nor scratch space, nor the agent's own notes. */
export function isOutside(path: string, places: Places): boolean {
  const isOwn = [places.project, ...places.notes].some((folder) => isBelow(folder, path));
  return !isOwn && !isUnplaced(path) && !isScratch(path, places);
}

/** A path and the folders above it, nearest first. */
export function upFrom(path: string): string[] {
  return path.split('/').map((_, index, names) => names.slice(0, names.length - index).join('/'));
}
