import { checkShape, parseSettings } from '../settings/settings-file.ts';
import { isRecord } from '../text/record.ts';
import { withEntriesApart } from './joined-entries.ts';
import type { PolicyFile, PolicyLayer } from './policy.ts';
import { policySchema } from './schema.ts';
import { currentTerms, splitPolicy } from './terms.ts';

export function parsePolicy(path: string, text: string): PolicyFile {
  return withEntriesApart(checkShape(path, parseSettings(path, text), policySchema));
}

/** A team's server may be of a later release. What this one does not know is kept by name, and refuses every skill. */
export function parseTeamPolicy(path: string, text: string): PolicyFile & Pick<PolicyLayer, 'unknownTerms'> {
  const policy = parseSettings(path, text);
  const { known, unknown } = isRecord(policy) ? splitPolicy(policy, currentTerms) : { known: policy, unknown: [] };
  return {
    ...withEntriesApart(checkShape(path, known, policySchema)),
    ...(unknown.length > 0 && { unknownTerms: unknown }),
  };
}
