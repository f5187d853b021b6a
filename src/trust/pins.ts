import { basename, dirname, join } from 'node:path';
import { agentHome } from '../agents/folders.ts';
import { adapters } from '../agents/registry.ts';
import { keyOf } from '../files/hash.ts';
import { isInside, realPath } from '../files/read.ts';
import type { Grant } from '../grant/grant.ts';
import { accountScope } from '../project/account-scope.ts';
import { readLinks } from '../project/links.ts';
import { isPinned, type LockEntry } from '../project/lock-entry.ts';
import { lockedName, readLock, type Lock } from '../project/lock-file.ts';
import { Placements } from '../project/placements.ts';
import { globalScope, profileScope, projectScope, type Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { enclosingFolders } from '../settings/project-root.ts';
import type { FileHash } from '../skill/digest.ts';
import { folderName } from '../skill/names.ts';
import type { LockedSkill } from './locked-grant.ts';
import { lockedSkillId } from './skill-record.ts';

/** A skill's folder, and where its grant is kept: in a lock, in a run's settings or, with neither, in this machine's record. */
export interface KnownSkill {
  name: string;
  /** With links resolved. */
  folder: string;
  /** Names this machine's record. The copies of one installed skill share it. */
  id: string;
  pin?: LockedSkill;
  /** Its entry in a lock where that has no digest, as the `skills` CLI writes it. */
  unpinned?: { scope: Scope; entry: LockEntry };
  /** Where `add --link` serves it, with its folder as the source. */
  linked?: { scope: Scope; entry: LockEntry };
  /** The pinned skill whose folder holds this one. */
  outer?: KnownSkill;
  /** Set where a run brought the skill: what was approved as the run began. */
  mounted?: { grant: Grant; files: FileHash[]; notInstalled?: boolean };
}

interface ReadScope {
  lock: Lock;
  placements: Placements;
}

/** The pinned skills that can load here, nearest scope first. Each lock is read once. */
export class Pins {
  readonly #context: Context;
  readonly #scopes: Scope[];
  readonly #locks = new Map<Scope, ReadScope>();
  readonly #links = new Map<Scope, string[]>();

  constructor(context: Context, global = false) {
    this.#context = context;
    const projects = global ? [] : enclosingFolders(context).map((root) => projectScope(context, root));
    const profiles = adapters
      .filter(({ home }) => home.variable && context.env[home.variable])
      .map((adapter) => profileScope(context, agentHome(context, adapter)));
    this.#scopes = [...projects, ...profiles, globalScope(context), accountScope(context)];
  }

  /** Each place where a pinned skill of this name should stand. */
  *named(word: string): Generator<KnownSkill> {
    for (const scope of this.#scopes) {
      const { lock, placements } = this.#read(scope);
      const name = lockedName(lock, word);
      const entry = name === undefined ? undefined : lock.skills.get(name);
      if (name === undefined || !isPinned(entry)) continue;
      const id = lockedSkillId(scope, name);
      for (const { path, isReduced } of placements.of(name, entry))
        if (!isReduced) yield { name, folder: realPath(path), id, pin: { scope, name, entry } };
    }
  }

  /** The pinned skill that stands at a path, even if a link has been put in its place. */
  at(path: string, ...names: string[]): KnownSkill | undefined {
    const folder = realPath(path);
    for (const name of new Set([basename(path), basename(folder), ...names]))
      for (const skill of this.named(name)) if (skill.folder === folder) return skill;
    return undefined;
  }

  /** The skill at a path, with whatever the locks say of it. */
  identify(path: string, name: string): KnownSkill {
    const folder = realPath(path);
    const id = keyOf(folder);
    return (
      this.at(path, name) ?? {
        name,
        folder,
        id,
        unpinned: this.#unpinnedAt(folder, [basename(path), basename(folder), name]),
        linked: this.#linkedAt(folder),
        outer: this.#around(path),
      }
    );
  }

  /** Whether agents look for skills in the folder that holds this one. */
  isInAgentFolder(path: string): boolean {
    const parent = realPath(dirname(path));
    return this.#scopes.some((scope) =>
      [...this.#read(scope).placements.everyFolder().keys()].some((folder) => isInside(realPath(folder), parent)),
    );
  }

  #unpinnedAt(folder: string, words: string[]): KnownSkill['unpinned'] {
    for (const scope of this.#scopes) {
      const { lock, placements } = this.#read(scope);
      for (const name of new Set(words.flatMap((word) => lockedName(lock, word) ?? []))) {
        const entry = lock.skills.get(name)!;
        const isThere = (skills: string) => realPath(join(skills, folderName(name))) === folder;
        if (entry.digest === undefined && [...placements.everyFolder().keys()].some(isThere)) return { scope, entry };
      }
    }
    return undefined;
  }

  #linkedAt(folder: string): KnownSkill['linked'] {
    const scope = this.#scopes.find((each) => this.#linkedFolders(each).includes(folder));
    return scope && { scope, entry: { source: folder, sourceType: 'local' } };
  }

  #linkedFolders(scope: Scope): string[] {
    const folders = this.#links.get(scope) ?? Array.from(readLinks(scope).values(), ({ folder }) => folder);
    this.#links.set(scope, folders);
    return folders;
  }

  #around(path: string): KnownSkill | undefined {
    for (let above = dirname(path); basename(above) && !basename(above).startsWith('.'); above = dirname(above))
      if (/^\.[\w-]+$/.test(basename(dirname(dirname(above))))) return this.at(above);
    return undefined;
  }

  #read(scope: Scope): ReadScope {
    const known = this.#locks.get(scope);
    if (known) return known;
    const lock = readLock(scope);
    return this.#locks.set(scope, { lock, placements: new Placements(this.#context, scope) }).get(scope)!;
  }
}
