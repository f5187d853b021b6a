import { hasCode, SkillmoatError } from '../error.ts';
import { limitsOf, type Policy } from '../policy/policy.ts';
import { folderName } from '../skill/names.ts';
import { pluginManifestPath } from '../skill/plugin.ts';
import { childPath, parentPath } from '../skill/tree/tree.ts';
import { entryAt } from '../skill/tree/walk.ts';
import { groupBy } from '../text/order.ts';
import type { Adaptation } from './adapt/adaptation.ts';
import { adaptedAsLocked } from './adapt/bring.ts';
import { inBatches, inParallel, sourcesAtOnce } from './in-batches.ts';
import { openCommit } from './kinds/git/open-git.ts';
import { sourceOf } from './kinds/registry.ts';
import { movedPlugin } from './marketplace/whole-plugin.ts';
import { openSource } from './open-source.ts';
import { expectReport } from './report-cache.ts';
import type { Session } from './session.ts';
import { assertSourceAllowed } from './source-policy.ts';
import type { Offer, OpenSource, Origin, SourcedSkill } from './source.ts';

/** A locked skill to fetch again. */
export interface Wanted {
  /** Its name in the source. */
  name: string;
  /** With a `commit`, exactly that is fetched; without one, the newest version that `ref` allows. */
  origin: Origin;
  skipLinks?: boolean;
  /** What to do to its files again. */
  adaptation?: Adaptation;
}

export interface LockedOptions {
  /** Where the lock's relative paths start. */
  root: string;
  policy: Policy;
}

/** One result for each wanted skill, with one fetch a source. A source's failure is the result of each of its skills. */
export async function fetchLocked(
  session: Session,
  wanted: readonly Wanted[],
  options: LockedOptions,
): Promise<(SourcedSkill | SkillmoatError)[]> {
  const results = new Map<Wanted, SourcedSkill | SkillmoatError>();
  const bySource = groupBy(wanted, ({ origin }) => `${origin.sourceType} ${origin.sourceUrl ?? origin.source}`);
  const fetchGroup = (group: [Wanted, ...Wanted[]]) =>
    fetchFromSource(session, group, options, results).catch((error: unknown) => {
      const failure = asResult(error);
      for (const skill of group) if (!results.has(skill)) results.set(skill, failure);
    });
  await inParallel([...bySource.values()], fetchGroup, sourcesAtOnce);
  return wanted.map((skill) => results.get(skill)!);
}

/** A failure that concerns one source or skill. Any other, a damaged cache included, ends the whole fetch. */
export function asResult(error: unknown): SkillmoatError {
  if (!(error instanceof SkillmoatError) || hasCode(error, 'corrupt_repository', 'git_missing')) throw error;
  return error;
}

async function fetchFromSource(
  session: Session,
  group: [Wanted, ...Wanted[]],
  { root, policy }: LockedOptions,
  results: Map<Wanted, SourcedSkill | SkillmoatError>,
): Promise<void> {
  const source = sourceOf(group[0].origin, root);
  assertSourceAllowed(policy, source, root);
  const mirror = source.kind === 'git' ? session.mirror(source.url) : undefined;
  const ids = [...new Set(group.flatMap(({ origin }) => origin.commit ?? []))];
  const commits = mirror && ids.length > 0 ? await mirror.commits(ids) : [];

  const open = async (origin: Origin) => {
    if (!mirror || !origin.commit) return openSource(session, sourceOf(origin, root));
    const commit = commits[ids.indexOf(origin.commit)];
    if (commit) return openCommit(mirror, commit, origin);
    throw new SkillmoatError('commit_gone', `${origin.source} no longer has the commit ${origin.commit}`, {
      hint: 'its history was rewritten; review what it holds now with `skillmoat update`',
    });
  };

  // Everything is announced before anything is read, so that all versions' files come in one fetch.
  const reads: (() => Promise<unknown>)[] = [];
  for (const version of groupBy(group, ({ origin, skipLinks }) =>
    JSON.stringify([origin.commit, origin.ref, origin.version, skipLinks]),
  ).values()) {
    const options = { limits: limitsOf(policy), skipLinks: version[0].skipLinks };
    try {
      const opened = await open(version[0].origin);
      const offers = await findOffers(opened, version);
      await opened
        .announce?.(
          offers.filter((offer) => offer !== undefined),
          options,
        )
        .catch(asResult);
      await announceBrought(opened, version);
      const read = async ({ adaptation }: Wanted, offer: Offer) => {
        const skill = await filledAsLocked(session, await opened.read(offer, options), { root, policy }, adaptation);
        const found = opened.tree ? skill : { ...skill, foundIn: opened };
        const whole = adaptation && opened.tree ? await adaptedAsLocked(found, adaptation, options.limits) : found;
        if (adaptation?.patch)
          return (await import('./adapt/patch.ts')).patchedAsLocked(whole, adaptation.patch, root, options.limits);
        expectReport(session.context, whole.bundle);
        return whole;
      };
      version.forEach((skill, index) => {
        const offer = offers[index];
        if (offer) reads.push(async () => results.set(skill, await read(skill, offer).catch(asResult)));
        else
          results.set(
            skill,
            new SkillmoatError('skill_gone', `${skill.origin.source} no longer has the skill ${skill.name}`),
          );
      });
    } catch (error) {
      for (const skill of version) results.set(skill, asResult(error));
    }
  }
  await inBatches(reads, (read) => read());
}

async function filledAsLocked(
  session: Session,
  read: SourcedSkill,
  options: LockedOptions,
  adaptation?: Adaptation,
): Promise<SourcedSkill> {
  if (!adaptation?.fetched) return read;
  const { skill, gaps } = await (await import('./adapt/fill.ts')).filled(session, read, options, adaptation.fetched);
  if (gaps[0]) throw gaps[0].error;
  return skill;
}

async function announceBrought({ tree }: OpenSource, wanted: readonly Wanted[]): Promise<void> {
  const paths = wanted.flatMap(({ adaptation }) => adaptation?.brought ?? []);
  if (!tree?.prefetch || paths.length === 0) return;
  const entries = await inBatches(paths, (path) => entryAt(tree, path));
  await tree.prefetch(entries.flatMap((entry) => (entry?.kind === 'file' ? entry : [])));
}

/** Each skill where the lock says it is or, if it has moved, by its name. */
async function findOffers(source: OpenSource, wanted: readonly Wanted[]): Promise<(Offer | undefined)[]> {
  let byName: Promise<Map<string, Offer[]>> | undefined;
  return inBatches(wanted, async ({ name, origin: { skillPath, wholePlugin } }) => {
    if (wholePlugin) {
      const path = parentPath(skillPath ?? '');
      const isThere = source.tree && (await entryAt(source.tree, childPath(path, pluginManifestPath)));
      return isThere ? { name, description: '', path, rank: 0, wholePlugin } : movedPlugin(source, name);
    }
    const inPlace = skillPath === undefined ? undefined : await source.offerAt?.(skillPath, name);
    if (inPlace) return inPlace;
    byName ??= source.discover().then((offers) => groupBy(offers, (offer) => folderName(offer.name)));
    const named = (await byName).get(folderName(name)) ?? [];
    return (
      named.find(({ path }) => path === parentPath(skillPath ?? '')) ?? named.toSorted((a, b) => a.rank - b.rank)[0]
    );
  });
}
