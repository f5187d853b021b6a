import type { Migration } from './migration.ts';
import { createBase } from './migrations/001-base.ts';
import { createAccountSkills } from './migrations/002-account-skills.ts';
import { createDirectory } from './migrations/003-directory.ts';
import { createRuns } from './migrations/004-runs.ts';
import { addSpendingAndProposals } from './migrations/005-spending-and-proposals.ts';
import { addPolicyClients } from './migrations/006-policy-clients.ts';
import { addPersonas } from './migrations/007-personas.ts';
import { addDirectoryHistory } from './migrations/008-directory-history.ts';
import { addAuditChanges } from './migrations/009-audit-changes.ts';
import { createInventory } from './migrations/011-inventory.ts';
import { createEvaluations } from './migrations/012-evaluations.ts';
import { createSets } from './migrations/013-sets.ts';
import { addLicenceFiles } from './migrations/014-licence-files.ts';

/** In the order in which they run. The database records each by its key. */
export const migrations: Record<string, Migration> = {
  '001-base': createBase,
  '002-account-skills': createAccountSkills,
  '003-directory': createDirectory,
  '004-runs': createRuns,
  '005-spending-and-proposals': addSpendingAndProposals,
  '006-policy-clients': addPolicyClients,
  '007-personas': addPersonas,
  '008-directory-history': addDirectoryHistory,
  '009-audit-changes': addAuditChanges,
  '011-inventory': createInventory,
  '012-evaluations': createEvaluations,
  '013-sets': createSets,
  '014-licence-files': addLicenceFiles,
};
