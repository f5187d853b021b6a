import { join } from 'node:path';
import { keyOf } from '../../files/hash.ts';
import { readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { policyName } from '../../policy/load-policy.ts';
import { parseTeamPolicy } from '../../policy/parse-policy.ts';
import { teamPolicyName } from '../../policy/policy.ts';
import type { TeamRules } from '../../protocol/link/commands.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { writeRevocations } from '../../trust/revocations.ts';

/**
 * The context in which a run is held to its team's rules: when it is planned, and by the guard whenever its agent loads
 * a skill. The policy holds for that run alone. A revocation is for good, so it joins those that the machine knows.
 */
export function underTeamRules(context: Context, { policy, revoked }: TeamRules): Context {
  const reasons = revoked.map(({ digest, reason }) => [digest, oneLine(reason, 1000)] as const);
  writeRevocations(context, reasons);
  if (Object.keys(policy).length === 0) return context;

  const text = JSON.stringify(policy);
  // Checked first: a file that the guard cannot read would deny every call.
  parseTeamPolicy(teamPolicyName, text);
  const folder = join(context.folders.state, 'run-policies', keyOf(text));
  if (readText(join(folder, policyName)) !== text) writeAtomically(join(folder, policyName), text);
  return { ...context, env: { ...context.env, SKILLMOAT_TEAM_DIR: folder } };
}
