import { readFileSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { agentById, namedAgents, type Agent, disabledSkills } from '../../agents/agents.ts';
import { hasCode, unless } from '../../error.ts';
import { readFolder, realPath } from '../../files/read.ts';
import { accountScope } from '../../project/account-scope.ts';
import { placesInUse } from '../../project/link-stand-ins.ts';
import { readLinks } from '../../project/links.ts';
import { isPinned, shownAddress, type LockEntry } from '../../project/lock-entry.ts';
import { readLock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import { scopeOf, type Scope } from '../../project/scope.ts';
import { withStatCache } from '../../project/stat-cache.ts';
import { isFolder, overallStatus, placementStatuses, type Status } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { folderName } from '../../skill/names.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { oneLine } from '../../text/printable.ts';
import { refusalFinder } from '../../trust/refusals-here.ts';
import { settledLock } from '../transaction/transaction.ts';

export interface ListedSkill {
  name: string;
  path: string;
  scope: Scope['kind'];
  /** Agent ids. */
  agents: string[];
  source: string | null;
  sourceUrl: string | null;
  sourceType: string | null;
  status: Status;
  /** `false` for an entry that the `skills` CLI wrote, and for an unmanaged skill. */
  pinned: boolean;
  ref?: string;
  commit?: string;
  digest?: string;
  /** Why policy or the team keeps it from loading, if either does. */
  refusals?: string[];
}

export interface ListOptions {
  global?: boolean;
  /** Only skills that these agents read. */
  agents?: readonly string[];
  /** Where a skill is from the team's directory, first ask its server what has been revoked. */
  askTeam?: boolean;
}

/** Every skill of a scope: those in the lock, and those that merely stand in an agent's folder. */
export async function list(context: Context, options: ListOptions = {}): Promise<ListedSkill[]> {
  const scope = scopeOf(context, options.global);
  const only = namedAgents(options.agents ?? []);
  const lock = await settledLock(context, scope);
  const placements = new Placements(context, scope);
  const present = presentFolders(placements);
  const disabled = await disabledSkills(context, scope);

  const skills: ListedSkill[] = [];
  const push = (
    name: string,
    entry: LockEntry | undefined,
    path: string,
    agents: string[],
    status: Status,
    readers: Agent[],
  ) => {
    if (only.length > 0 && !only.some((agent) => agents.includes(agent.id) || readers.includes(agent))) return;
    const { source = null, sourceUrl = null, sourceType = null, ref, commit, digest } = entry ?? {};
    const reads = (id: string) =>
      agents.some((agent) => agent === id || (agentById(id)?.shared && agentById(agent)?.shared));
    const isOff =
      !['modified', 'missing'].includes(status) &&
      (disabled.get(name) ?? disabled.get(basename(path)) ?? []).some(reads);
    skills.push({
      name,
      path,
      scope: scope.kind,
      agents,
      source: shownAddress(source),
      sourceUrl: shownAddress(sourceUrl),
      sourceType,
      status: isOff ? 'disabled' : status === 'ok' && entry && patchOf(entry) ? 'patched' : status,
      pinned: digest !== undefined,
      ref,
      commit,
      digest,
    });
  };

  withStatCache(context, scope, (compare) => {
    for (const [name, entry] of lock.skills) {
      if (!isPinned(entry)) continue;
      const places = placements.of(name, entry);
      const found = present.get(folderName(name)) ?? [];
      const isOurs = ({ path }: Found) => places.some((place) => place.path === path);
      present.set(
        folderName(name),
        found.filter((place) => !isOurs(place) && !place.isLink),
      );
      push(
        name,
        entry,
        places[0]!.path,
        entry.agents.filter((id) => agentById(id)),
        overallStatus(placementStatuses(entry, placesInUse(context, placements, name, entry), compare)),
        found.filter(isOurs).flatMap(({ readers }) => readers),
      );
    }
  });

  for (const [name, entry] of lock.skills) {
    if (isPinned(entry)) continue;
    const found = (present.get(folderName(name)) ?? []).filter(({ path }) => isFolder(path));
    present.delete(folderName(name));
    const status = !found[0]
      ? 'missing'
      : (await import('../../project/peer-copy.ts')).matchesPeerHash(found[0].path, entry) ||
          !(entry.computedHash ?? entry.skillFolderHash?.length === 64)
        ? 'ok'
        : 'modified';
    push(name, entry, found[0]?.path ?? join(scope.sharedFolder, folderName(name)), idsOf(found), status, []);
  }

  if (options.global) {
    const account = accountScope(context);
    for (const [name, entry] of readLock(account).skills) {
      const [path, found] = [join(account.sharedFolder, name), present.get(name) ?? []];
      const links = found.filter((place) => place.isLink && realPath(place.path) === path);
      if (!isPinned(entry) || links.length === 0) continue;
      present.set(
        name,
        found.filter((place) => !links.includes(place)),
      );
      push(name, entry, path, idsOf(links), overallStatus(placementStatuses(entry, [{ path }])), []);
    }
  }

  for (const [name, { folder, paths }] of readLinks(scope)) {
    if (lock.skills.has(name)) continue;
    const found = present.get(folderName(name)) ?? [];
    const own = found.filter(({ path }) => paths.includes(path) || realPath(path) === folder);
    present.set(
      folderName(name),
      found.filter((place) => !own.includes(place)),
    );
    push(name, undefined, folder, idsOf(own), manifestIn(folder) ? 'linked' : 'missing', []);
  }

  for (const [folder, places] of present) {
    const found = places
      .flatMap((place) => ({ ...place, manifest: manifestIn(place.path) }))
      .filter(({ manifest }) => manifest);
    if (!found[0]) continue;
    const { name = folder } = parseManifest(found[0].manifest!);
    push(oneLine(name), undefined, found[0].path, idsOf(found), 'unmanaged', []);
  }
  if (options.askTeam && skills.some(({ sourceType }) => sourceType === 'team'))
    await (await import('../team-news.ts')).hearFromTeam(context);
  await markRefused(context, skills).catch((error: unknown) => {
    if (!hasCode(error, 'invalid_settings', 'invalid_lock', 'invalid_state')) throw error;
    context.warn(`policy was not applied to this list: ${error.message}`);
  });
  return skills.sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function markRefused(context: Context, skills: ListedSkill[]): Promise<void> {
  const refusalsAt = await refusalFinder(context);
  for (const skill of refusalsAt ? skills : []) {
    const obstacles = await refusalsAt!(skill.path, skill.name);
    if (!obstacles[0]) continue;
    skill.refusals = obstacles.map(({ reason }) => reason);
    if (skill.status !== 'missing') skill.status = obstacles[0].kind === 'revoked' ? 'revoked' : 'forbidden';
  }
}

interface Found {
  path: string;
  isLink: boolean;
  readers: Agent[];
}

/** Each folder name that stands in any agent's folder, with its places. */
function presentFolders(placements: Placements): Map<string, Found[]> {
  const present = new Map<string, Found[]>();
  for (const [folder, readers] of placements.everyFolder()) {
    for (const entry of readFolder(folder)) {
      if (entry.isFile()) continue;
      const found = { path: placements.resolve(folder) + sep + entry.name, isLink: entry.isSymbolicLink(), readers };
      if (present.get(entry.name)?.push(found) === undefined) present.set(entry.name, [found]);
    }
  }
  return present;
}

/** What no agent could read is no skill, and must not keep the others from being listed. */
function manifestIn(folder: string): Buffer | undefined {
  const path = join(folder, 'SKILL.md');
  return unless(['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES'], () =>
    statSync(path).isFile() ? readFileSync(path) : undefined,
  );
}

function idsOf(found: readonly Found[]): string[] {
  return [...new Set(found.flatMap(({ readers }) => readers.map(({ id }) => id)))];
}
