import { accessSync, constants, existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { entriesOf } from '../../agents/candidates.ts';
import { adapters } from '../../agents/registry.ts';
import { unless } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import { dynamic } from '../../grant/capability.ts';
import { isUnplaced, grantPath } from '../../grant/decision/paths.ts';
import { packagePath } from '../../package.ts';
import { pathSensitivity } from '../../programs/places.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { keptFromRuns } from '../../settings/kept-from-runs.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import type { Snapshot } from '../skills/snapshot.ts';
import { mustShareProc } from './bubblewrap.ts';
import { literally } from './literal-paths.ts';

const systemFolders = /^(bin|sbin|lib\w*|usr|etc|opt|nix|gnu|snap|dev|proc|sys)$/;
const toolchains = '.local/lib .pyenv .rbenv .nvm .asdf .volta .local/share/mise .local/share/uv';
const guardedInProject = '.agents .cursor .husky .npmrc .git/hooks .git/config skills-lock.json skillmoat.json';
/** A script may not even make these, since a plugin or hook in one would run outside the sandbox. */
export const guardedAgentFolders = adapters.flatMap(({ home, headless }) => (headless ? home : []));
const agentSettings = adapters.flatMap(
  ({ switches }) => switches?.committedFiles.filter((file) => !file.includes('/')) ?? [],
);
const plainVariables = /^(PATH|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|TERM|COLORTERM|NO_COLOR)$/;

export type Confined = Pick<Snapshot, 'folder' | 'grant' | 'paths'>;

/**
 * What a skill's script can reach: the system's programs, the project, the skill, `temp`, and what its grant names.
 *
 * @internal Its type is the sandbox library's, which users do not install.
 */
export function confinementOf(
  context: Context,
  { folder, grant, paths }: Confined,
  temp: string,
  readOnly = false,
): SandboxRuntimeConfig {
  const home = realPath(context.home);
  const project = foldersUpToGitRoot(context).at(-1)!;
  const spares = (path: string) => !isInside(path, home);
  if (!spares(project))
    context.warn(`${project} holds your home folder, so the script cannot see it; run it in a project`);
  const granted = paths
    .filter(({ glob }) => !isUnplaced(glob))
    .map((path) => ({ ...path, root: path.glob.replace(/\/[^/]*\*.*/, '') || '/' }))
    .filter(({ root }) => spares(root));
  const writes = granted.filter(({ access }) => access === 'write').map(({ root }) => root);
  const withheld = (access: 'read' | 'write') => (path: string) =>
    !granted.some(
      (each) =>
        each.sensitive &&
        (each.access === access || access === 'read') &&
        (isInside(each.root, path) || isInside(path, each.root)),
    );
  const sensitiveBelow = (access: 'read' | 'write', roots: string[]) =>
    roots
      .flatMap((root) => below(root, 2))
      .filter((path) => pathSensitivity(access, grantPath(path, { project, home })));
  const wide = granted.filter(({ sensitive }) => !sensitive).map(({ root }) => root);
  // To guard a path that does not exist, the sandbox puts an empty file there, and an empty lock is a broken one.
  const inProject = (names: string) => names.split(' ').map((name) => join(project, name));
  const guarded = [
    ...guardedAgentFolders.map(({ folder }) => join(project, folder)),
    ...[...inProject(guardedInProject), ...agentSettings.map((file) => join(project, file))].filter(existsSync),
  ];
  const open = [...[project].filter(spares), temp];
  const writable = readOnly ? [] : [...[project].filter(spares).filter(canWrite), ...writes];

  return {
    enableWeakerNestedSandbox: mustShareProc(context),
    network: {
      allowedDomains: (grant.hosts ?? []).filter((host) => host !== dynamic && host !== '*').map(bracketed),
      deniedDomains: [],
    },
    filesystem: literally({
      denyRead: [
        ...hiddenFolders(),
        home,
        ...keptFromRuns(context).paths.filter(existsSync),
        ...['/etc/shadow', '/etc/ssh', ...sensitiveBelow('read', wide)].filter(withheld('read')),
      ],
      allowRead: [...open, folder, ...granted.map(({ root }) => root), ...programFolders(context, home).filter(spares)],
      allowWrite: [...writable, temp],
      denyWrite:
        writable.length === 0
          ? []
          : [
              folder,
              ...Object.values(context.folders).filter(
                (own) => !isInside(own, project) && writes.some((root) => isInside(root, own)),
              ),
              ...[...guarded, ...sensitiveBelow('write', wide)].filter(withheld('write')),
            ],
    }),
  };
}

/** The variables that a script gets: those that any program needs, and the granted ones. */
export function environmentOf({ env }: Context, { grant }: Confined): Environment {
  const granted = new Set(grant.env);
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => plainVariables.test(name) || granted.has(name) || granted.has('*')),
  );
}

/** The sandbox makes mount points in each folder that it opens for writing, and fails where it cannot. */
function canWrite(folder: string): boolean {
  return (
    unless(['EACCES', 'EPERM', 'EROFS'], () => {
      accessSync(folder, constants.W_OK);
      return true;
    }) ?? false
  );
}

function hiddenFolders(): string[] {
  if (process.platform === 'darwin') return ['/Users', '/Volumes', '/private/tmp', '/private/var/folders'];
  return entriesOf('/').flatMap((entry) =>
    entry.isDirectory() && !systemFolders.test(entry.name) ? `/${entry.name}` : [],
  );
}

/** Interpreters are often installed in the home folder, and so is the sandbox's own helper. */
function programFolders({ env }: Context, home: string): string[] {
  const onPath = (env.PATH ?? '').split(delimiter).filter((path) => isAbsolute(path));
  const libraries = [...onPath.map(realPath), dirname(realPath(process.execPath))].flatMap((bin) =>
    basename(bin) === 'bin' ? [bin, join(bin, '../lib'), join(bin, '../pyvenv.cfg')] : [bin],
  );
  const helpers = realPath(packagePath('dist/vendor'));
  return [...libraries, ...toolchains.split(' ').map((name) => join(home, name)), helpers].filter(existsSync);
}

function below(folder: string, depth: number): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return [path, ...(depth > 1 && entry.isDirectory() ? below(path, depth - 1) : [])];
  });
}

function bracketed(host: string): string {
  return host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
}
