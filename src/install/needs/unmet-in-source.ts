import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { broughtPath } from '../../sources/adapt/bring.ts';
import type { Session } from '../../sources/session.ts';
import { uniqueBy } from '../../text/order.ts';
import type { AtHand } from './at-hand.ts';
import { gather } from './gather.ts';
import type { GatheredSkill } from './gathered.ts';

/** Where a skill was put without all that it needs. */
export interface InstalledPlace {
  /** The paths by which agents reach it. With none, no path out of its folder resolves. */
  places: readonly string[];
  hasSkill: (name: string) => boolean;
  /** The files that did come with it, by their paths in the source. */
  brought?: readonly string[];
}

/** What a skill lacks where it is, judged by what it reaches in its source. Nothing is changed. */
export async function unmetInSource(session: Session, member: GatheredSkill, place: InstalledPlace): Promise<string[]> {
  const { unmet, paths } = await lackedIn(session, member, place);
  return [...unmet, ...paths];
}

/** The paths by which a skill reaches files of its source that are in no skill's folder. One sentence for each. */
export async function unreachedPaths(session: Session, member: GatheredSkill): Promise<string[]> {
  return (await lackedIn(session, member, { places: [], hasSkill: () => true })).paths;
}

async function lackedIn(session: Session, member: GatheredSkill, { places, hasSkill, brought = [] }: InstalledPlace) {
  const atHand: AtHand = {
    lockedAs: (_origin, folder) => [posix.basename(folder)].find(hasSkill),
    isTaken: hasSkill,
  };
  const options = { atHand, root: session.context.cwd, policy: [] };
  const [gathered] = await gather(session, [{ ...member, noDeps: true }], options);
  const { needs, adaptation } = gathered!.skill;
  const lacking = (adaptation?.brought ?? []).filter((path) => !brought.includes(path)).map(broughtPath);
  const leadsToLacking = (becomes: string) => lacking.some((path) => becomes.includes(dirname(path)));
  const own = Object.entries(adaptation?.rewritten ?? {}).filter(([file]) => !lacking.includes(file));
  const paths = own.flatMap(([file, rewrites]) =>
    Object.entries(rewrites).flatMap(([written, becomes]) => {
      const resolves = (place: string) => [dirname(file), ''].some((from) => existsSync(join(place, from, written)));
      return leadsToLacking(becomes) && (places.length === 0 || !places.every(resolves))
        ? `${file} needs ${written}, which lies outside its folder and did not come with it`
        : [];
    }),
  );
  return { unmet: needs!.unmet, paths };
}

const neededThing = /needs (the skill )?[^\s,]+/;

/** Of the sentences that tell of one missing thing, the first. */
export function eachNeedOnce(unmet: readonly string[]): string[] {
  return uniqueBy(unmet, (sentence) => neededThing.exec(sentence)?.[0] ?? sentence);
}
