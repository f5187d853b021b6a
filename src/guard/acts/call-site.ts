import { resolve } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import { agentHome } from '../../agents/folders.ts';
import { adapters } from '../../agents/registry.ts';
import { realPath } from '../../files/read.ts';
import type { PathAct, Places } from '../../grant/decision/act.ts';
import { isBelow, shortPath } from '../../grant/decision/objection.ts';
import { type PathUse, type Place, placeOf } from '../../programs/places.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { portable, type Located, type Surroundings } from './locate.ts';

/** Where a call happens. `context.cwd` is where the agent was started, and `cwd` where this call runs. */
export interface CallSite extends Surroundings {
  context: Context;
  places: Places;
  /** Skillmoat's folders, and then the agents' own, wherever variables have moved them. */
  own: string[];
  agentHomes: { adapter: Adapter; path: string }[];
}

export function createCallSite(context: Context, cwd: string, transcript?: string): CallSite {
  const real = (path: string) => portable(realPath(resolve(path)));
  const { env, home, folders } = context;
  const agentHomes = adapters.map((adapter) => ({ adapter, path: real(agentHome(context, adapter)) }));
  const userId = process.getuid?.() ?? 0;
  const temp = real(env.TMPDIR || env.TEMP || '/tmp');
  const shared = real('/tmp');
  return {
    context,
    cwd,
    budget: { left: 5000 },
    agentHomes,
    own: Object.values(folders).map(real),
    places: {
      project: portable(foldersUpToGitRoot(context).at(-1)!),
      home: real(home),
      // Someone who has picked one part of /tmp as their temp folder does not mean all of it.
      temp: isBelow(shared, temp) ? [temp] : [temp, shared],
      notes: agentHomes.flatMap(({ adapter, path }) =>
        adapter.noteFolders({ home: path, temp, userId, transcript: transcript && real(transcript) }),
      ),
    },
  };
}

export function pathAct(
  site: CallSite,
  access: PathAct['access'],
  path: Located,
  by: PathAct['by'],
  use: PathUse = {},
): PathAct {
  let found: [Place | undefined] | undefined;
  // With no skill active nothing asks, so the table of places is not read.
  const place = () =>
    (found ??= [
      placeAt(site, access, path.real, use) ??
        (path.spelled === path.real ? undefined : placeAt(site, access, path.spelled, use)),
    ])[0];
  return {
    kind: 'path',
    access,
    path: path.real,
    by,
    get place() {
      return place();
    },
    get sensitive() {
      return place()?.class === 'sensitive' ? place()?.holds : undefined;
    },
  };
}

function placeAt(site: CallSite, access: PathAct['access'], path: string, use: PathUse): Place | undefined {
  const { places, agentHomes } = site;
  const { project, home } = places;
  if (access === 'write' && isOwnState(site, path)) return { holds: "Skillmoat's state", class: 'sensitive' };
  if (inWorktree(site, path)) return placeOf(access, path === project ? '.' : shortPath(path, places), use);
  if (places.notes.some((folder) => isBelow(folder, path))) return undefined;
  if (access === 'read' && use.recursive && isBelow(path, home)) return placeOf(access, '~', use);
  const holder = agentHomes.find((each) => isBelow(each.path, path));
  const usual = holder && `~/${holder.adapter.home.folder}${path.slice(holder.path.length)}`;
  const inProject = isBelow(project, path) && !isBelow(project, home);
  // Nothing will look for hooks or settings in a scratch copy of a folder.
  const isScratch = !inProject && !isBelow(home, path) && places.temp.some((folder) => isBelow(folder, path));
  return placeOf(access, usual ?? fromHome(path, places), {
    ...use,
    inProject,
    recursive: use.recursive && (!isScratch || !!usual),
  });
}

export function isOwnState(site: CallSite, path: string): boolean {
  return site.own.some((folder) => isBelow(folder, path)) && !inWorktree(site, path);
}

/** A run's worktree lies in Skillmoat's state, where only the rest of a path says what it is. */
function inWorktree({ own, places: { project } }: CallSite, path: string): boolean {
  return isBelow(project, path) && own.some((folder) => project.startsWith(`${folder}/`));
}

function fromHome(path: string, { home }: Places): string {
  return shortPath(path, { project: home, home });
}
