import { email as emailSchema } from '../../protocol/fields.ts';

/** What a provider says of a person, in an ID token or at its UserInfo endpoint. */
export type Claims = Record<string, unknown>;

/** All that the server takes from a provider's claims. */
export interface Identity {
  subject: string;
  email: string | undefined;
  /** Whether the provider vouches that the address is this person's. */
  isVerified: boolean;
  name: string | undefined;
}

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
export async function readIdentity(token: Claims, askUserInfo: () => Promise<Claims | undefined>): Promise<Identity> {
  const answer = isComplete(token) ? undefined : await askUserInfo();
  const more = answer && answer.sub === token.sub ? answer : {};
  // The address and the word for it come from one place, so that the word is never about another address.
  const source = isComplete(more) || token.email === undefined ? more : token;
  const name = token.name ?? more.name;
  return {
    subject: String(token.sub),
    email: emailSchema.safeParse(source.email).data,
    isVerified: truths.includes(verificationOf(source)),
    name: (typeof name === 'string' && name.trim().slice(0, 100)) || undefined,
  };
}

function isComplete(claims: Claims): boolean {
  return claims.email !== undefined && verificationOf(claims) !== undefined;
}

function verificationOf(claims: Claims): unknown {
  return claims.email_verified ?? claims.xms_edov;
}
