import { resolve } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import { agentHome } from '../../agents/folders.ts';
import { adapters } from '../../agents/registry.ts';
import { realPath } from '../../files/read.ts';
import type { PathAct, Places } from '../../grant/decision/act.ts';
import { isBelow, shortPath } from '../../grant/decision/objection.ts';
import { pathSensitivity, type Sensitivity } from '../../programs/places.ts';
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

export function pathAct(site: CallSite, access: PathAct['access'], path: Located, by: PathAct['by']): PathAct {
  return {
    kind: 'path',
    access,
    path: path.real,
    by,
    // With no skill active nothing asks, and compiling the patterns would be most of the decision's time.
    get sensitive() {
      return sensitivityOf(site, access, path.real) ?? sensitivityOf(site, access, path.spelled);
    },
  };
}

/** Searching or packing a folder reads all that it holds. */
export function credentialsBelow({ places: { home } }: CallSite, folder: string): PathAct[] {
  return ['.ssh', '.aws', '.config/gh']
    .map((name) => `${home}/${name}`)
    .filter((path) => path !== folder && isBelow(folder, path))
    .map((path) => ({ kind: 'path', access: 'read', path, by: 'program', sensitive: 'credentials' }));
}

function sensitivityOf(site: CallSite, access: PathAct['access'], path: string): Sensitivity | undefined {
  const { places, agentHomes } = site;
  if (access === 'write' && isOwnState(site, path)) return "Skillmoat's state";
  const holder = agentHomes.find((home) => isBelow(home.path, path));
  const usual = holder && `~/${holder.adapter.home.folder}${path.slice(holder.path.length)}`;
  return pathSensitivity(access, inWorktree(site, path) ? shortPath(path, places) : (usual ?? fromHome(path, places)));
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
