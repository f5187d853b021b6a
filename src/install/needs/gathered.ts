import type { Pin } from '../../project/lock-entry.ts';
import type { LockedOptions } from '../../sources/fetch-locked.ts';
import type { Needs, SourcedSkill } from '../../sources/source.ts';
import type { AtHand } from './at-hand.ts';

/** A skill under its name in the lock. */
export interface GatheredSkill extends Pick<Needs, 'neededBy' | 'noDeps'> {
  name: string;
  skill: SourcedSkill;
  /** For a new version of a locked skill, what its entry says of the skills that it needs. */
  earlier?: Pick<Pin, 'needs' | 'excludedNeeds'>;
  /** The locked plugin whose new version has gained it. */
  plugin?: string;
}

export interface GatherOptions extends LockedOptions {
  atHand: AtHand;
  /** Look up the licence of each skill's source for a person to read, though that may take one more request. */
  showsLicence?: boolean;
  /** Skills that must not come along. */
  exclude?: readonly string[];
  /** The same, where a pattern names them. */
  leavesOut?: (name: string) => boolean;
}
