import * as z from 'zod/mini';
import { signatureStatuses } from '../skill/signature/signature.ts';
import { wholeNumber } from './fields.ts';
import { defineRoutes } from './route.ts';
import { workerErrors } from './upload.ts';

const oneVersion = z.object({ name: z.string(), version: wholeNumber(1) });

const signingKeySchema = z.object({
  /** As PEM. */
  publicKey: z.string(),
  fingerprint: z.string(),
});

/** What a team's signature calls the version that it covers. */
export function signedSubject({ name, version }: { name: string; version: number }): string {
  return `${name}@${version}`;
}

export const signingRoutes = defineRoutes({
  getSigningKey: {
    method: 'GET',
    path: '/api/v1/directory/signing-key',
    access: 'directory',
    summary: 'Give the key that this server signs approved versions with',
    response: signingKeySchema,
  },
  /** `signature` is the text of an OMS signature over every file of the version. */
  getSkillSignature: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions/:version/signature',
    access: 'directory',
    summary: "Give this server's signature on an approved version",
    params: oneVersion,
    response: z.extend(signingKeySchema, { signature: z.string() }),
    errors: ['409 not_approved', '410 revoked'],
  },
  /** For members it is judged by the `signers` that the team's policy has for `team:NAME`. */
  getSkillSigner: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions/:version/signer',
    access: 'directory',
    summary: "Check the signature among a version's own files",
    params: oneVersion,
    response: z.object({
      status: z.enum(signatureStatuses),
      signer: z.optional(z.object({ name: z.string(), id: z.string() })),
      reason: z.optional(z.string()),
    }),
    errors: ['410 revoked', ...workerErrors],
  },
});
