import { createPrivateKey, type KeyObject } from 'node:crypto';
import { resolve } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { readText } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { hashFor } from '../skill/signature/format.ts';
import { parsePublicPem } from '../skill/signature/pem.ts';
import type { SigningKey } from '../skill/signature/sign-files.ts';

const makeKey = '`openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key.pem` makes one';

/** Reads a private key, and the certificates to send with it, with its own put first. */
export function readSigningKey(context: Context, keyFile: string, certificateFiles: readonly string[]): SigningKey {
  const privateKey = privateKeyIn(context, keyFile);
  if (!hashFor(privateKey))
    throw new SkillmoatError('invalid_key', `${keyFile} is not an ECDSA key on P-256, P-384 or P-521`, {
      hint: makeKey,
    });
  const certificates = certificateFiles.flatMap((file) => parsePublicPem(textAt(context, file), file).certificates);
  const own = certificates.find((certificate) => certificate.checkPrivateKey(privateKey));
  if (certificateFiles.length > 0 && !own)
    throw new SkillmoatError('invalid_key', `no certificate in ${certificateFiles.join(', ')} is for ${keyFile}`);
  return { privateKey, certificates: own && [own, ...certificates.filter((each) => each !== own)] };
}

function privateKeyIn(context: Context, file: string): KeyObject {
  const key = textAt(context, file);
  try {
    return createPrivateKey({ key, passphrase: context.env.SKILLMOAT_KEY_PASSWORD ?? '' });
  } catch (cause) {
    throw key.includes('ENCRYPTED')
      ? new SkillmoatError('invalid_key', `${file} could not be decrypted`, {
          hint: 'it must be a PKCS #8 or SEC 1 key, with its password in SKILLMOAT_KEY_PASSWORD',
          cause,
        })
      : new SkillmoatError('invalid_key', `${file} holds no private key as PEM in UTF-8`, { hint: makeKey, cause });
  }
}

function textAt({ cwd }: Context, file: string): string {
  const text = readText(resolve(cwd, file));
  if (text === undefined) throw new SkillmoatError('not_found', `there is no file ${file}`);
  return text;
}
