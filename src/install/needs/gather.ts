/*
 * From the skills that were chosen to all that they need:
 *
 *   gaps               fetches their submodules and Git LFS content
 *   skill/references/  finds what their files point at
 *   locate, siblings   look that up in the source
 *   step, respell      decide what one reference takes, and how it must then be written
 *   trace              does so for one skill, and for the files that it brings
 *   team-needs         takes the word of a team's directory in place of all that
 *   gather             adds the skills that are needed, and traces those too
 */
import { posix } from 'node:path';
import { hasCode } from '../../error.ts';
import { limitsLicences, limitsOf } from '../../policy/policy.ts';
import { folderName } from '../../skill/names.ts';
import { surelyNeedsSkill } from '../../skill/references/name-references.ts';
import { memoryTree } from '../../skill/tree/memory-tree.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { withBrought } from '../../sources/adapt/bring.ts';
import { announceOutside, outsideReader } from '../../sources/adapt/outside-files.ts';
import { matchOffers } from '../../sources/match-offers.ts';
import { withdrawScan } from '../../sources/scan-ahead.ts';
import type { Session } from '../../sources/session.ts';
import type { Needs, OpenSource, SourcedSkill } from '../../sources/source.ts';
import { sortedUnique } from '../../text/order.ts';
import { withInheritedLicence, withLicenceToShow } from '../../trust/licence-facts.ts';
import { anotherOfThatName, clashOf } from './at-hand.ts';
import { withoutGaps } from './gaps.ts';
import type { GatheredSkill, GatherOptions } from './gathered.ts';
import { missingPlugin } from './plugin-parts.ts';
import { Siblings } from './siblings.ts';
import { joinListedNeeds } from './team-needs.ts';
import { pathsToBring, trace, type Guide } from './trace.ts';

/**
 * The chosen skills with the files that they need brought in, followed by the skills that they need. Each has its
 * `needs`. Call it while their source is open.
 */
export async function gather(
  session: Session,
  chosen: readonly GatheredSkill[],
  options: GatherOptions,
): Promise<GatheredSkill[]> {
  const members = [...chosen];
  const sources = new Map<OpenSource | undefined, Group>();
  const groupOf = ({ skill: { foundIn } }: GatheredSkill): Group =>
    sources.get(foundIn) ??
    sources.set(foundIn, { siblings: new Siblings(foundIn), byFolder: new Map() }).get(foundIn)!;
  for (const member of chosen) groupOf(member).byFolder.set(folderOf(member), member);
  if (chosen.length > 1) for (const member of chosen) await announceNeeds(member, groupOf(member));
  const pass = async () => {
    const completed: GatheredSkill[] = [];
    for (const member of members) {
      const { skill } = member;
      session.context.progress(`Finding what ${member.name} needs`);
      completed.push(
        skill.listedNeeds?.length
          ? { ...member, skill: { ...skill, needs: await joinListedNeeds(session, member, members, options) } }
          : await complete(session, member, members, groupOf(member), options),
      );
    }
    return completed;
  };
  const first = await pass();
  // A link to a skill that joined later needs no file to be brought after all.
  return members.length > chosen.length ? pass() : first;
}

/** A skill that hands over to more than this many, each in some case, is a directory of them. */
const mostOccasional = 8;

/** The members that come from one source. */
interface Group {
  siblings: Siblings;
  byFolder: Map<string, GatheredSkill>;
}

/** Skills are traced one at a time. This has the first fetch bring the files of all, in place of a round trip each. */
async function announceNeeds(member: GatheredSkill, { siblings }: Group): Promise<void> {
  const { foundIn, origin, listedNeeds, name, bundle } = member.skill;
  const tree = foundIn?.tree;
  if (!tree?.prefetch || origin.wholePlugin || listedNeeds?.length) return;
  try {
    await announceOutside(tree, await pathsToBring({ tree, siblings, name, folder: folderOf(member) }, bundle.files));
  } catch (error) {
    // Tracing that skill raises it again.
    if (!hasCode(error, 'too_large', 'unsafe_path')) throw error;
  }
}

/** Adds the skills that `member` needs to `members`. */
async function complete(
  session: Session,
  member: GatheredSkill,
  members: GatheredSkill[],
  { siblings, byFolder }: Group,
  options: GatherOptions,
): Promise<GatheredSkill> {
  const { atHand, policy } = options;
  const { neededBy, noDeps, earlier } = member;
  const exclude = [...(options.exclude ?? []), ...(earlier?.excludedNeeds ?? [])];
  const limits = limitsOf(policy);
  const { skill: whole, ...gaps } = await withoutGaps(session, member.skill, options);
  const skill = limitsLicences(policy)
    ? await withInheritedLicence(whole)
    : options.showsLicence
      ? await withLicenceToShow(whole)
      : whole;
  // A plugin's parts find each other as they do in the source.
  if (skill.origin.wholePlugin) return { ...member, skill: { ...skill, needs: { skills: [], seeAlso: [], ...gaps } } };
  const { origin, foundIn } = skill;
  const [needed, seeAlso, unmet] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  const lack = (name: string, why: string) => unmet.has(name) || unmet.set(name, why);
  const isMember = (name: string) => members.some((other) => folderName(other.name) === folderName(name));
  const isTaken = (name: string) => atHand.isTaken(name) || isMember(name);

  const [occasional, excluded] = [new Map<string, string>(), new Set<string>()];
  const present = (folder: string) => byFolder.get(folder)?.name ?? atHand.lockedAs(origin, folder);
  const join = async (folder: string, place: string): Promise<string | undefined> => {
    const offer = await siblings.at(folder);
    const { name } = offer;
    const needs = `${place} needs the skill ${name}`;
    // Its source may have dropped the one that is installed, and still have a namesake.
    if (earlier?.needs?.includes(name)) return name;
    if (exclude.some((word) => matchOffers([offer], word).length > 0)) excluded.add(name);
    let reading: Promise<SourcedSkill> | undefined;
    const read = () => (reading ??= foundIn!.read(offer, { limits }));
    const clash = isMember(name)
      ? anotherOfThatName
      : await clashOf(atHand, { name, origin, folder }, async () => (await read()).bundle.digest);
    if (clash) lack(name, needs + clash);
    else if (noDeps || options.leavesOut?.(name) || excluded.has(name)) lack(name, `${needs}, which was left out`);
    else {
      const found = await read();
      const { marketplace, via } = origin;
      const sibling = { ...found, foundIn, origin: { ...found.origin, marketplace, ...(via && { via }) } };
      members.push({ name, skill: sibling, neededBy: { name: member.name, place } });
      byFolder.set(folder, members.at(-1)!);
      return name;
    }
    return undefined;
  };

  const tree =
    foundIn?.tree ??
    memoryTree(skill.bundle.files.map((file) => ({ ...file, path: `${folderOf(member)}/${file.path}` })));
  const guide: Guide = {
    read: outsideReader(session.context, tree, origin, limits),
    async sibling(folder, weight, place) {
      if (weight === 'conditional' && !occasional.has(folder)) occasional.set(folder, place);
      const name = present(folder) ?? (weight === 'required' ? await join(folder, place) : undefined);
      if (name === undefined && weight !== 'required') seeAlso.add(posix.basename(folder));
      if (name !== undefined && weight === 'required') needed.add(name);
      return name && folderName(name);
    },
    async present(folder) {
      const name = present(folder);
      return name && folderName(name);
    },
    keeps(name) {
      const kept = earlier?.needs?.find((each) => folderName(each) === name);
      if (kept) needed.add(kept);
      return kept !== undefined;
    },
    unknown(reference, place) {
      const { name } = reference;
      if (reference.weight !== 'mention' && earlier?.needs?.includes(name)) needed.add(name);
      else if (surelyNeedsSkill(reference) && !isTaken(name))
        lack(name, `${place} needs the skill ${name}, which is not in the source`);
    },
  };

  const home = { tree, siblings, name: skill.name, folder: folderOf(member) };
  let [completed, problems] = [skill, [] as string[]];
  try {
    const traced = await trace(home, skill.bundle.files, guide);
    const hasPlugin = members.some((other) => other.skill.origin.wholePlugin);
    problems = [
      ...(await missingPlugin(home, skill.bundle.files, hasPlugin ? undefined : origin.source)),
      ...traced.unmet,
    ];
    // What a dependency uses only now and then is left out, or one skill would draw in its whole collection.
    for (const [folder, place] of neededBy || occasional.size > mostOccasional ? [] : occasional) {
      const name = present(folder) ?? (await join(folder, place));
      if (name !== undefined) needed.add(name);
    }
    if (foundIn?.tree && (traced.outside.length > 0 || Object.keys(traced.rewrites).length > 0)) {
      completed = withBrought(skill, traced.outside, traced.rewrites, limits);
      withdrawScan(skill.bundle);
    }
  } catch (error) {
    if (!hasCode(error, 'too_large', 'unsafe_path')) throw error;
    problems = [`what it needs from its source cannot be brought: ${error.message}`];
  }
  const needs: Needs = {
    skills: sortedUnique(needed),
    ...(excluded.size > 0 && { excluded: sortedUnique(excluded) }),
    neededBy,
    seeAlso: sortedUnique(seeAlso).filter((name) => !unmet.has(name) && !isTaken(name)),
    unmet: [...new Set([...problems, ...unmet.values(), ...gaps.unmet])],
    awaitsConsent: gaps.awaitsConsent,
    noDeps,
  };
  return { ...member, skill: { ...completed, needs } };
}

function folderOf({ skill }: GatheredSkill): string {
  return skill.foundIn?.tree ? parentPath(skill.origin.skillPath ?? '') : skill.name;
}
