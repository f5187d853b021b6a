import type { SignatureCheck } from '../../policy/signer-trust.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import type { LicenceFile } from '../../protocol/licence-files.ts';
import type { UpstreamClaim } from '../../protocol/provenance.ts';
import type { Bundle } from '../../skill/bundle.ts';
import type { Report } from '../../vet/report.ts';

/** One skill of a bill of materials. */
export interface BilledSkill {
  name: string;
  /** Where it is from and what was done to it. Absent for a skill that is in no lock. */
  entry?: LockEntry;
  /** As `list` gives it; for a team's, `approved`. */
  status: string;
  /** Absent, like `report`, if its files could not be had. */
  bundle?: Bundle;
  report?: Pick<Report, 'verdict' | 'capabilities'>;
  signature?: SignatureCheck;
  /** For a skill that states no licence, that of its repository: an SPDX expression or `other`. */
  inheritedLicence?: string;
  /** For a team's copy, the licence files above it in its source. */
  licenceFiles?: LicenceFile[];
  patchText?: string;
  /** What a team's skill was copied from, in its submitter's word. */
  upstream?: UpstreamClaim | null;
}

/** Whose skills they are: a project's, a user's or a team's. */
export interface Bill {
  kind: 'project' | 'user' | 'team';
  name: string;
  skills: BilledSkill[];
}
