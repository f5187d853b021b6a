import { ApiError } from '../../protocol/errors.ts';
import { mostNeeds, upstreamClaim, type UpstreamClaim } from '../../protocol/provenance.ts';
import { isSlug } from '../../skill/names.ts';
import { maskSecrets } from '../../text/mask-secrets.ts';
import { sortedUnique } from '../../text/order.ts';
import { parseJson } from '../../text/record.ts';

/** An upload's `upstream` parameter. Others will read it, so no credential stays in an address. */
export function readUpstream(text: string | undefined): UpstreamClaim | undefined {
  if (text === undefined) return undefined;
  const { data, error } = upstreamClaim.safeParse(parseJson(text));
  if (data)
    return {
      ...data,
      source: maskSecrets(data.source),
      sourceBaseUrl: data.sourceBaseUrl && maskSecrets(data.sourceBaseUrl),
    };
  const field = error.issues[0]!.path.join('.');
  throw new ApiError(
    400,
    'invalid_request',
    field ? `upstream has no valid ${field}` : 'upstream is not a JSON object',
  );
}

export function readNeeds(text: string | undefined, ownName: string): string[] {
  const names = sortedUnique(text ? text.split(',') : []).filter((name) => name !== ownName);
  if (names.length <= mostNeeds && names.every((name) => isSlug(name))) return names;
  throw new ApiError(400, 'invalid_request', `needs takes the names of up to ${mostNeeds} skills, with commas between`);
}
