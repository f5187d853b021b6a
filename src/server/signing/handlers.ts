import { judgeSignatures } from '../../policy/signer-trust.ts';
import { knownTo, signersFor } from '../../policy/signers.ts';
import { ApiError } from '../../protocol/errors.ts';
import { signedSubject, type signingRoutes } from '../../protocol/signing.ts';
import { readSignature } from '../../skill/signature/read-signature.ts';
import { signFiles } from '../../skill/signature/sign-files.ts';
import { signatureName } from '../../skill/signature/signature.ts';
import { readBlob } from '../database/blobs.ts';
import { refuseRevoked, requireReadable, requireVersion, scanOf } from '../directory/versions.ts';
import type { Feature, Services } from '../feature.ts';
import { teamPolicy } from '../settings/settings.ts';
import { signingKeyOf } from './signing-key.ts';

/** A signature is made when it is asked for, so it covers what any release approved, and none is given once that is revoked. */
export function signingFeature(services: Services): Feature<typeof signingRoutes> {
  const { db, workers } = services;
  return {
    handlers: {
      async getSigningKey() {
        const { publicKey, fingerprint } = await signingKeyOf(services);
        return { publicKey, fingerprint };
      },

      async getSkillSignature({ caller, params }) {
        const row = await requireVersion(db, caller, params);
        const subject = signedSubject(row);
        refuseRevoked(row);
        if (row.status !== 'approved')
          throw new ApiError(409, 'not_approved', `${subject} is ${row.status}, not approved`);
        const [{ report }, { privateKey, ...key }] = await Promise.all([scanOf(db, row), signingKeyOf(services)]);
        return { ...key, signature: signFiles(subject, report.files, { privateKey }) };
      },

      async getSkillSigner({ caller, params }) {
        const row = await requireReadable(db, caller, params);
        const { report } = await scanOf(db, row);
        if (!report.files.some(({ path }) => path === signatureName)) return { status: 'unsigned' };
        const bytes = await workers.memory.holding(async ({ hold }) => {
          await hold(row.size);
          return workers.run('readFile', await readBlob(db, row.blobId), signatureName);
        });
        const layers = caller ? signersFor(await teamPolicy(db), [`team:${row.name}`]) : [];
        return judgeSignatures([await readSignature(bytes!, report, knownTo(layers))], layers).check;
      },
    },
  };
}
