import { createPublicKey } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { isInside, realPath } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';
import { inertNames } from '../skill/signature/format.ts';
import { readSignature } from '../skill/signature/read-signature.ts';
import { signFiles } from '../skill/signature/sign-files.ts';
import { signatureName, type Signer } from '../skill/signature/signature.ts';
import { ignoredPaths } from '../sources/kinds/folder/ignored-paths.ts';
import { findSkillFolders } from './find-skills.ts';
import { readDraft } from './read-draft.ts';
import { readSigningKey } from './signing-key.ts';

export interface SignOptions {
  /** Skills, or folders that hold them. */
  paths?: readonly string[];
  /** The PEM file of a private key. */
  key: string;
  /** PEM files with the key's certificate and those above it. */
  certificates?: readonly string[];
  dryRun?: boolean;
}

export interface SignedSkill {
  path: string;
  signer: Signer;
  /** How many files the signature covers. */
  files: number;
}

/**
 * Writes each skill's `skill.oms.sig`, over the files that `pack` and `publish` would send. If one cannot be signed, none is.
 *
 * @example await sign(context, { paths: ['skills'], key: '../release-key.pem' });
 */
export async function sign(context: Context, options: SignOptions): Promise<SignedSkill[]> {
  const key = readSigningKey(context, options.key, options.certificates ?? []);
  // A skill's signature covers those of the skills inside it, so it could not be made in the same pass.
  const folders = findSkillFolders(context, options.paths ?? []);
  const keys = [createPublicKey(key.privateKey)];
  const ignoredIn = ignoredPaths(context, folders);
  const signed: (SignedSkill & { text: string })[] = [];
  for (const path of folders) {
    if (isInside(realPath(path), realPath(resolve(context.cwd, options.key))))
      throw new SkillmoatError('secret_found', `${options.key} is inside the skill, and could be published with it`, {
        kind: 'refused',
        hint: 'move the key out of the repository',
      });
    const draft = await readDraft(context, path, { ignoredIn });
    const files = draft.files.filter((file) => ![signatureName, ...inertNames].includes(file.path));
    const text = signFiles(basename(path), files, key);
    const { signer, mismatch, chain } = await readSignature(Buffer.from(text), draft, { keys });
    if (mismatch)
      throw new SkillmoatError('cannot_sign', `${path} cannot be signed, since a signature ${mismatch}`, {
        hint: 'replace each link that leaves the skill with a copy',
      });
    if (key.certificates && !chain)
      throw new SkillmoatError('invalid_key', `the certificate of ${options.key} was not issued for signing code`);
    signed.push({ path, signer: signer!, files: files.length, text });
  }
  if (!options.dryRun) for (const { path, text } of signed) writeAtomically(join(path, signatureName), text);
  return signed.map(({ path, signer, files }) => ({ path, signer, files }));
}
