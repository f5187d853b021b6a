import type { Consent } from '../../install/consent.ts';
import type { Outcome } from '../../install/pipeline.ts';
import type { SkillSet } from '../../protocol/sets.ts';

export interface ProvisionOptions extends Omit<Consent, 'discard'> {
  /** Agent ids, or `*`. By default, those detected. */
  agents?: readonly string[];
  /** Skills that this machine is to go without. One of a required set cannot be among them. */
  exclude?: readonly string[];
  /** Optional sets to take, and to give up. The server keeps the choice for all of the user's machines. */
  sets?: readonly string[];
  leaveSets?: readonly string[];
  /** Told of each optional set that the user could take. */
  onOptionalSet?: (set: SkillSet) => void;
}

export interface Provisioned extends Outcome {
  /** Where an account skill is linked. */
  links: string[];
  /** Where it is not linked, because something else stands there. */
  taken: string[];
  /** For a skill of the directory, the user's sets that hold it. */
  sets?: string[];
}
