import { dirname, join, relative, sep } from 'node:path';
import {
  agentById,
  agentFolders,
  agents,
  anySharingAgent,
  formerFolder,
  takesReducedCopy,
  type Agent,
} from '../agents/agents.ts';
import { realPath, statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { folderName } from '../skill/names.ts';
import type { Targets } from './lock-entry.ts';
import type { Scope } from './scope.ts';

/** One place where a skill stands. */
export interface Placement {
  /** With the links above the skill's own folder resolved. */
  path: string;
  /** The relative target, if it is a link to the shared copy. */
  link?: string;
  /** Its frontmatter holds only the keys that its agent takes. */
  isReduced?: boolean;
}

interface Slot {
  folder: string;
  linkBase?: string;
  isReduced?: boolean;
}

/** Works out where skills go in one scope, resolving each agent's folder once. */
export class Placements {
  readonly #context: Context;
  readonly scope: Scope;
  #readers: Map<string, Agent[]> | undefined;
  readonly #real = new Map<string, string>();
  readonly #slots = new Map<string, Slot[]>();

  constructor(context: Context, scope: Scope) {
    this.#context = context;
    this.scope = scope;
  }

  get sharedFolder(): string {
    return this.resolve(this.scope.sharedFolder);
  }

  /** Where a skill stands: as `planned`, but for a place that has not yet left an agent's former folder. */
  of(name: string, targets: Targets): Placement[] {
    let places = this.planned(name, targets);
    for (const agent of this.scope.isAccount ? [] : targets.agents.flatMap((id) => agentById(id) ?? [])) {
      const former = this.#formerPlace(name, agent, targets);
      if (!former || places.some(({ path }) => path === former.path)) continue;
      const own = this.#foldersOf(agent).at(-1)!;
      const isUnmade = ({ path }: Placement) => dirname(path) === own && own !== this.sharedFolder && !statOf(path);
      // A folder beside a copy that has moved is someone else's.
      if (places.some(isUnmade)) places = places.map((place) => (isUnmade(place) ? former : place));
      else if (former.link) places = [...places, former];
    }
    return places;
  }

  /** The places that an install would change only because an agent reads them wrongly or not at all. */
  outdated(name: string, targets: Targets): string[] {
    const planned = this.planned(name, targets);
    const linkless = this.#linklessFolders(targets.agents);
    return this.of(name, targets)
      .map(({ path }) => path)
      .filter((path) =>
        linkless.includes(dirname(path))
          ? statOf(path)?.isSymbolicLink()
          : !planned.some((place) => place.path === path),
      );
  }

  /** Where an install puts a skill. The first is a real copy. */
  planned(name: string, targets: Targets): Placement[] {
    const folder = folderName(name);
    if (this.scope.isAccount) {
      const copy = join(this.sharedFolder, folder);
      return [{ path: copy }, ...(targets.links ?? []).map((path) => ({ path, link: relative(dirname(path), copy) }))];
    }
    const key = `${targets.mode} ${targets.agents.join()} ${targets.subagents?.join('/')}`;
    const slots = this.#slots.get(key) ?? this.#slots.set(key, this.#slotsOf(targets)).get(key)!;
    return slots.map(({ folder: parent, linkBase, isReduced }) => ({
      path: parent + sep + folder,
      link: linkBase && linkBase + sep + folder,
      isReduced,
    }));
  }

  /** The distinct folders that these agents read, apart from subagents' folders. */
  foldersOf(ids: readonly string[]): string[] {
    return [...new Set(ids.flatMap((id) => this.#foldersOf(agentById(id))))];
  }

  /** Every folder that any agent reads here, with those agents. Links are not resolved. */
  everyFolder(): Map<string, Agent[]> {
    if (this.#readers) return this.#readers;
    const readers = (this.#readers = new Map<string, Agent[]>([[this.scope.sharedFolder, []]]));
    for (const agent of agents) {
      const former = formerFolder(this.#context, this.scope, agent);
      for (const folder of agentFolders(this.#context, this.scope, agent).concat(former ?? []))
        readers.set(folder, [...(readers.get(folder) ?? []), agent]);
    }
    return readers;
  }

  /** Each link that led an agent's folder elsewhere, as `[path, real path]`. */
  redirections(): [string, string][] {
    return [...this.#real].filter(([path, real]) => path !== real);
  }

  #slotsOf({ agents: ids, mode, subagents }: Targets): Slot[] {
    const folders = this.foldersOf(ids);
    const ownCopies = (this.scope.kind === 'project' ? ids : []).flatMap((id) => {
      const folderOf = agentById(id)?.subagentFolder;
      const folders = folderOf
        ? (subagents ?? ['']).map((name) => this.resolve(join(this.scope.root, folderOf(name))))
        : [];
      return folders.map((folder) => ({ folder, isReduced: takesReducedCopy(id) }));
    });
    if (mode === 'copy' && folders.length + ownCopies.length > 0)
      return [...folders.map((folder) => ({ folder })), ...ownCopies];
    const shared = this.sharedFolder;
    const linkless = this.#linklessFolders(ids);
    return [
      { folder: shared },
      ...folders
        .filter((folder) => folder !== shared)
        .map((folder) => (linkless.includes(folder) ? { folder } : { folder, linkBase: relative(folder, shared) })),
      ...ownCopies,
    ];
  }

  #linklessFolders(ids: readonly string[]): string[] {
    return this.foldersOf(ids.filter((id) => agentById(id)?.ignoresLinks));
  }

  #formerPlace(name: string, agent: Agent, { mode }: Targets): Placement | undefined {
    const folder = formerFolder(this.#context, this.scope, agent);
    if (!folder) return undefined;
    const [path, shared] = [join(this.resolve(folder), folderName(name)), join(this.sharedFolder, folderName(name))];
    const stats = statOf(path);
    if (stats?.isSymbolicLink() && realPath(path) === shared) return { path, link: relative(dirname(path), shared) };
    return stats?.isDirectory() && mode === 'copy' ? { path } : undefined;
  }

  #foldersOf(agent: Agent | undefined): string[] {
    if (agent?.id === anySharingAgent) return [this.sharedFolder];
    return agent && !agent.subagentFolder
      ? agentFolders(this.#context, this.scope, agent).map((folder) => this.resolve(folder))
      : [];
  }

  resolve(folder: string): string {
    return this.#real.get(folder) ?? this.#real.set(folder, realPath(folder)).get(folder)!;
  }
}
