import * as z from 'zod/mini';
import { signatureStatuses } from '../skill/signature/signature.ts';
import { typedText } from './fields.ts';

const digest = z.string().check(z.regex(/^sha256:[\da-f]{64}$/));

export const mostBroughtHashes = 50;

/** Where a skill was copied from, in the word of the client that sent it. The server fetches nothing, so it checks none of it. */
export const upstreamClaim = z.object({
  /** These seven are as in a lock file. */
  source: typedText(500),
  sourceType: z.enum(['github', 'gitlab', 'git', 'npm', 'well-known', 'download']),
  sourceBaseUrl: z.optional(typedText(500)),
  ref: z.optional(typedText(200)),
  refType: z.optional(z.enum(['branch', 'tag', 'commit'])),
  commit: z.optional(z.string().check(z.regex(/^([\da-f]{40}|[\da-f]{64})$/))),
  skillPath: z.optional(typedText(500)),
  /** Of a package. */
  version: z.optional(typedText(100)),
  /** Of the skill's folder there. The copy's differs if files were brought in or left out. */
  digest: z.optional(digest),
  /** How the SHA-256 begins of each file that was brought in, as the source has it. Absent if the copy is as its folder there. */
  brought: z.optional(z.array(z.string().check(z.regex(/^[\da-f]{12}$/))).check(z.maxLength(mostBroughtHashes))),
  /** What the client made of the signature on that folder. A lock has the signer and no status. */
  signature: z.optional(
    z.object({ status: z.optional(z.enum(signatureStatuses)), signer: z.optional(typedText(400)) }),
  ),
  /** That of the nearest licence file above a skill that states none: an SPDX expression or `other`. */
  licence: z.optional(typedText(200)),
  /** It was edited after it was copied, so upstream's next version cannot simply take its place. */
  edited: z.optional(z.boolean()),
  /** It came because another skill needs it. */
  dependency: z.optional(z.boolean()),
});
export type UpstreamClaim = z.output<typeof upstreamClaim>;

/** A claim is another person's word, and must not make a machine that follows it hand over a repository from its own disk. */
export const remoteRepository = /^((https?|ssh|git):\/\/|\w[\w.-]*@)\w/;

export const mostNeeds = 50;

/** An upload's body is the skill, so these go in its query. */
export const provenanceQuery = {
  upstream: z.optional(z.string().check(z.maxLength(4000), z.describe("The version's `upstream`, as JSON"))),
  needs: z.optional(z.string().check(z.describe('The skills to install with it, with commas between'))),
};

export interface VersionProvenance {
  upstream?: UpstreamClaim | null;
  needs?: readonly string[];
}

export function asQuery({ upstream, needs = [] }: VersionProvenance): { upstream?: string; needs?: string } {
  return { upstream: upstream ? JSON.stringify(upstream) : undefined, needs: needs.join(',') || undefined };
}

/** Whether two claims name one repository, package or site, at whatever version. */
export function isSameSource(a: UpstreamClaim | null | undefined, b: UpstreamClaim | null | undefined): boolean {
  const nameOf = (claim: typeof a) =>
    claim && `${claim.sourceType} ${claim.sourceBaseUrl ?? claim.source}`.toLowerCase();
  return (nameOf(a) ?? '') === (nameOf(b) ?? '');
}

/** Who signed the earlier version, if they did not sign the later one. */
export function lostSigner(earlier: UpstreamClaim | null | undefined, later: typeof earlier): string | undefined {
  const signer = earlier?.signature?.signer;
  return later?.signature?.signer === signer && later?.signature?.status !== 'changed' ? undefined : signer;
}

/** @example upstreamLabel(claim); // 'acme/skills#v2 @ 1a2b3c4' */
export function upstreamLabel({ source, sourceBaseUrl, ref, commit, version }: UpstreamClaim): string {
  const at = commit?.slice(0, 7) ?? version;
  return `${sourceBaseUrl ?? source}${ref && ref !== commit && ref !== version ? `#${ref}` : ''}${at ? ` @ ${at}` : ''}`;
}

/** @example signatureLabel(claim); // 'signed by CN=Acme (sha256:3f1c09aa71b2), untrusted' */
export function signatureLabel({ signature: { status, signer } = {} }: UpstreamClaim): string {
  const verdict = status === 'changed' ? 'signature does not match the files' : status;
  return [signer && `signed by ${signer}`, verdict].filter(Boolean).join(', ');
}
