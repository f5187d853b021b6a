import { hasCode } from '../../error.ts';
import { withEntriesApart } from '../../policy/joined-entries.ts';
import { teamPolicyName, type PolicyFile } from '../../policy/policy.ts';
import { policySchema } from '../../policy/schema.ts';
import { trustedBy } from '../../policy/signers.ts';
import { ApiError } from '../../protocol/errors.ts';
import { parseSettings } from '../../settings/settings-file.ts';
import { readShape } from '../../text/shape-problems.ts';
import { misshapen } from '../http/input.ts';

/** A policy as it is to be stored, from an object or from the text of a `skillmoat.json`. */
export function checkPolicy(given: string | object): PolicyFile {
  const result = readShape(policySchema, typeof given === 'string' ? parsed(given.replace(/^\ufeff/, '')) : given);
  if (result.problems) throw misshapen(422, 'invalid_policy', result.problems);
  for (const [index, rule] of (result.data.signers ?? []).entries()) {
    try {
      trustedBy({ layer: 'team', path: teamPolicyName }, rule);
    } catch (error) {
      if (!hasCode(error, 'invalid_settings', 'invalid_pem')) throw error;
      throw misshapen(422, 'invalid_policy', [{ path: ['signers', index], problem: error.message }]);
    }
  }
  return withEntriesApart(result.data);
}

function parsed(text: string): object {
  if (!text.trim())
    throw new ApiError(422, 'invalid_policy', 'the policy is blank', { hint: 'to remove every limit, save `{}`' });
  try {
    return parseSettings('the policy', text);
  } catch (error) {
    if (!hasCode(error, 'invalid_settings')) throw error;
    throw new ApiError(422, 'invalid_policy', error.message.replace(/^the policy:(\d+)/, 'line $1 of the policy'));
  }
}
