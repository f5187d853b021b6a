import { email as emailSchema } from '../../protocol/fields.ts';
import { groupName } from '../../protocol/sets.ts';
import { isRecord } from '../../text/record.ts';

/** What a provider says of a person, in an ID token or at its UserInfo endpoint. */
export type Claims = Record<string, unknown>;

/** All that the server takes from a provider's claims. */
export interface Identity {
  subject: string;
  email: string | undefined;
  /** Whether the provider vouches that the address is this person's. */
  isVerified: boolean;
  name: string | undefined;
  /** `undefined` where the provider could not say, which is not the same as none. */
  groups: string[] | undefined;
}

const mostGroups = 1000;

/** Providers spell a true claim in each of these ways. */
const truths: unknown[] = [true, 'true', 1, '1'];

/**
 * Reads a verified ID token, and asks the UserInfo endpoint only for what that lacks.
 *
 * | Provider | Vouches for an address with |
 * |---|---|
 * | Google, and most others | `email_verified` in the ID token |
 * | Okta | `email_verified`, only at the UserInfo endpoint |
 * | Entra ID | The optional claim `xms_edov` in the ID token |
 */
export async function readIdentity(
  token: Claims,
  askUserInfo: () => Promise<Claims | undefined>,
  groupsClaim?: string,
): Promise<Identity> {
  const lacksGroups = groupsClaim !== undefined && token[groupsClaim] === undefined;
  const answer = isComplete(token) && !lacksGroups ? undefined : await askUserInfo();
  const more = answer && answer.sub === token.sub ? answer : {};
  // The address and the word for it come from one place, so that the word is never about another address.
  const source = isComplete(more) || token.email === undefined ? more : token;
  const name = token.name ?? more.name;
  return {
    subject: String(token.sub),
    email: emailSchema.safeParse(source.email).data,
    isVerified: truths.includes(verificationOf(source)),
    name: (typeof name === 'string' && name.trim().slice(0, 100)) || undefined,
    groups: groupsClaim === undefined ? [] : groupsIn({ ...more, ...token }, groupsClaim),
  };
}

/** Providers leave the claim out for a person in no group. For one in over 200, Entra ID only points at its own API. */
function groupsIn(claims: Claims, claim: string): string[] | undefined {
  if (isRecord(claims._claim_names) && claim in claims._claim_names) return undefined;
  const names = [claims[claim]].flat().flatMap((name) => groupName.safeParse(name).data ?? []);
  return names.filter((name) => !name.includes('\0')).slice(0, mostGroups);
}

function isComplete(claims: Claims): boolean {
  return claims.email !== undefined && verificationOf(claims) !== undefined;
}

function verificationOf(claims: Claims): unknown {
  return claims.email_verified ?? claims.xms_edov;
}
