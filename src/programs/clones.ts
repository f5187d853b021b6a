import type { ProgramAct } from './acts.ts';
import { hostOf } from './hosts.ts';
import type { Effects } from './program.ts';
import { baseName, isDynamic } from './shell/word.ts';

export type Clone = NonNullable<Effects['clones']>;

const publicForges = ['github.com', 'gitlab.com', 'codeberg.org', 'bitbucket.org', 'git.sr.ht'];
const beforePath = /^(?:[\w+]+:\/\/[^/]*\/|[^/]*:)/;

/** Whether anyone can read the project at a well-known address, as they can a registry's package. */
export function isOnPublicForge({ repository }: Clone): boolean {
  return !isDynamic(repository) && publicForges.includes(hostOf(repository) ?? '');
}

/**
 * The act of a command in `folder` that runs or builds one of the projects cloned before it, if it does.
 * A folder is often spelled in two ways, so it is known by its last name.
 */
export function cloneRunBy(clones: readonly Clone[], { runs, builds, reads }: Effects, folder = ''): ProgramAct[] {
  const paths = runs?.from === 'file' ? [runs.value] : builds || runs?.from === 'module' ? [folder, ...reads] : [];
  const parts = paths.flatMap((path) => path.split('/'));
  // After `git clone ... && cd tool;` the folder is not certain, yet it is most likely the last clone's.
  const isLost = builds && isDynamic(folder.slice(0, 1));
  const clone = clones.findLast(
    (each) => !isDynamic(each.repository) && (isLost || parts.includes(baseName(each.folder.replace(/\/\.?$/, '')))),
  );
  if (!clone) return [];
  const project = `${hostOf(clone.repository)}/${clone.repository.replace(beforePath, '').replace(/(\.git)?\/?$/, '')}`;
  return [{ kind: 'run-package', command: `git clone ${project}`, package: project }];
}
