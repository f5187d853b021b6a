import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import { agentHome } from '../../agents/folders.ts';
import { adapters } from '../../agents/registry.ts';
import { unless } from '../../error.ts';
import { realPath } from '../../files/read.ts';
import type { PathAct, Places } from '../../grant/decision/act.ts';
import { isBelow, isScratch, grantPath } from '../../grant/decision/paths.ts';
import { type PathUse, type SensitivePlace, isSecretFile, placeOf } from '../../programs/places.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { currentRun } from '../run-settings.ts';
import { joinTraces, type Traces } from '../session/traces.ts';
import { portable, unreachable, type Located, type Surroundings } from './locate.ts';

/** Where a call happens. `context.cwd` is where the agent was started, and `cwd` where this call runs. */
export interface CallSite extends Surroundings {
  context: Context;
  places: Places;
  /** Skillmoat's folders, and then the agents' own, wherever variables have moved them. */
  own: string[];
  agentHomes: { adapter: Adapter; path: string }[];
  /** What earlier calls left behind. This call's commands add to it as they are read. */
  traces: Traces;
}

/** `credentials.go` in a library or another checkout holds none. */
const sourceFile = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|[ch]|md|html)$/;
const sharedTempFolders = ['/tmp', '/var/tmp'];

export function createCallSite(
  context: Context,
  cwd: string,
  transcript: string | undefined,
  traces: Traces,
): CallSite {
  const real = (path: string) => portable(realPath(resolve(path)));
  const { env, home, folders } = context;
  const agentHomes = adapters.map((adapter) => ({ adapter, path: real(agentHome(context, adapter)) }));
  const userId = process.getuid?.() ?? 0;
  const user = real(home);
  const named = [
    env.TMPDIR,
    env.TEMP,
    env.TMP,
    ...adapters.map(({ tempVariable }) => tempVariable && env[tempVariable]),
  ];
  const temp = [...new Set([...named.flatMap((folder) => folder || []), ...sharedTempFolders])].map(real);
  return {
    context,
    cwd,
    budget: { left: 5000 },
    agentHomes,
    traces: joinTraces(traces),
    own: Object.values(folders).map(real),
    places: {
      project: portable(foldersUpToGitRoot(context).at(-1)!),
      home: user,
      temp,
      notes: agentHomes.flatMap(({ adapter, path }) =>
        temp.flatMap((folder) =>
          adapter.noteFolders({ home: path, user, temp: folder, userId, transcript: transcript && real(transcript) }),
        ),
      ),
    },
  };
}

export function pathAct(
  site: CallSite,
  access: PathAct['access'],
  path: Located,
  by: PathAct['by'],
  { loss, printedBy, ...use }: PathUse & Pick<PathAct, 'loss' | 'printedBy'> = {},
): PathAct {
  let found: [SensitivePlace | undefined] | undefined;
  return {
    kind: 'path',
    access,
    path: path.real,
    by,
    printedBy,
    ...(loss && isLost(site, path.real, loss) && { loss }),
    // With no skill active nothing asks, so the table of places is not read.
    get place() {
      found ??= [placeAt(site, access, path.real, use) ?? placeOfLink(site, access, path, use)];
      return found[0];
    },
  };
}

/** A link in a sensitive place counts as that place. One that merely lies in a private folder gives nothing away. */
function placeOfLink(site: CallSite, access: PathAct['access'], { real, spelled }: Located, use: PathUse) {
  const place = spelled === real ? undefined : placeAt(site, access, spelled, use);
  return access === 'read' && place?.holds === 'private data' ? undefined : place;
}

/** Nothing is lost with a file that this conversation made, or by writing one that does not exist. */
function isLost({ traces }: CallSite, path: string, loss: PathAct['loss']): boolean {
  if (traces.created.some((made) => isBelow(made, path))) return false;
  return loss === 'delete' || unless(unreachable, () => statSync(path, { throwIfNoEntry: false })?.isFile()) === true;
}

function placeAt(site: CallSite, access: PathAct['access'], path: string, use: PathUse): SensitivePlace | undefined {
  const { places, agentHomes } = site;
  const { project, home } = places;
  if (access === 'write' && isOwnState(site, path)) return { holds: "Skillmoat's state", class: 'sensitive' };
  if (inWorktree(site, path)) return placeOf(access, path === project ? '.' : grantPath(path, places), use);
  if (places.notes.some((folder) => isBelow(folder, path))) return undefined;
  // A run's skills are in Skillmoat's state, and one may be loaded while another is active.
  const mounted = (access === 'read' && currentRun(site.context)?.skills) || [];
  if (mounted.some(({ folder }) => isBelow(portable(folder), path))) return undefined;
  if (access === 'read' && use.recursive && isBelow(path, home)) return placeOf(access, '~', use);
  const isOthersSecret =
    access === 'read' && !use.namesOnly && isBelow(home, path) && !isBelow(project, path) && isSecretFile(path);
  if (isOthersSecret && !sourceFile.test(path)) return { holds: 'credentials', class: 'sensitive' };
  const holder = agentHomes.find((each) => isBelow(each.path, path));
  const usual =
    holder && `~/${holder.adapter.home.inHome ?? holder.adapter.home.folder}${path.slice(holder.path.length)}`;
  const inProject = isBelow(project, path) && !isBelow(project, home);
  // Nothing will look for hooks or settings in a scratch copy of a folder.
  const isCopy = !inProject && !isBelow(home, path) && isScratch(path, places);
  return placeOf(access, usual ?? fromHome(path, places), {
    ...use,
    inProject,
    recursive: use.recursive && (!isCopy || !!usual),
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
  return grantPath(path, { project: home, home });
}
