import { basename, resolve } from 'node:path';
import { SkillmoatError, usageError } from '../error.ts';
import { loadPolicy, readPolicyText } from '../policy/load-policy.ts';
import { limitsOf } from '../policy/policy.ts';
import { judgeSignatures } from '../policy/signer-trust.ts';
import { knownTo, signersFor, type LayerSigners } from '../policy/signers.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { fileOf, type Bundle } from '../skill/bundle.ts';
import { digestOf } from '../skill/digest.ts';
import { isLitter } from '../skill/paths.ts';
import { parsePublicPem } from '../skill/signature/pem.ts';
import { readSignature } from '../skill/signature/read-signature.ts';
import { signatureName, type Signature, type SignatureStatus } from '../skill/signature/signature.ts';
import { patchOf } from '../sources/adapt/adaptation.ts';
import { sourceNamesOf } from '../sources/source-policy.ts';
import { listSome } from '../text/wording.ts';
import { integrityOf } from '../trust/integrity.ts';
import { approvedDigest } from '../trust/locked-grant.ts';
import { Pins, type KnownSkill } from '../trust/pins.ts';
import { recordedSignatures } from '../trust/signature-records.ts';
import { readSkills } from './read-skills.ts';

export interface VerifyOptions {
  /** Folders that hold skills at any depth, or archives. By default, every skill that an agent would load. */
  paths?: readonly string[];
  /** PEM files of root certificates or public keys. With these or `identity`, nobody else is trusted. */
  trusted?: readonly string[];
  identity?: string;
  issuer?: string;
}

export interface Verification {
  path: string;
  status: SignatureStatus;
  /** The name that the signature gives. Only `valid` says that it is true. */
  signer: string | null;
  /** Why it is `changed` or `untrusted`, or what a `valid` signature does not cover. */
  reason?: string;
}

/**
 * Checks each skill's signature, with no network.
 *
 * @example const [{ status, signer }] = await verify(context, { paths: ['skills/pdf'], trusted: ['root.pem'] });
 */
export async function verify(context: Context, options: VerifyOptions = {}): Promise<Verification[]> {
  const { paths = [] } = options;
  const root = findProjectRoot(context);
  const [given, policy, pins] = [givenSigners(context, options), await loadPolicy(context, root), new Pins(context)];
  const results: Verification[] = [];
  for await (const { path, bundle, problem } of readSkills(context, paths, limitsOf(policy))) {
    const known = pins.identify(path, basename(path));
    const { entry = { source: path, sourceType: 'local' }, scope = { root } } = known.pin ?? known.unpinned ?? {};
    const layers = given ? [given] : signersFor(policy, sourceNamesOf(entry, scope.root));
    const signatures = bundle
      ? await signaturesAt(context, known, bundle, layers)
      : [{ mismatch: `cannot be checked: ${problem}` }];
    const { status, signer, reason } = judgeSignatures(signatures, layers).check;
    results.push({
      path,
      status,
      signer: signer?.name ?? null,
      reason: reason ?? (status === 'valid' ? unsignedPatch(known) : undefined),
    });
  }
  if (results.length > 0 || paths.length === 0) return results;
  throw new SkillmoatError('no_skills', `there is no SKILL.md in or below ${paths.join(', ')}`);
}

function unsignedPatch({ pin }: KnownSkill): string | undefined {
  const patch = pin && patchOf(pin.entry);
  return patch && `the signature covers the source's files, not your ${patch.file}`;
}

/** An installed copy is as good as the source that it was checked against, whatever `--as` or a patch made of it. */
async function signaturesAt(
  context: Context,
  known: KnownSkill,
  bundle: Bundle,
  layers: LayerSigners[],
): Promise<Signature[]> {
  const entry = known.pin?.entry;
  const recorded = entry && recordedSignatures(context, entry, approvedDigest(entry));
  if (recorded) {
    const { changed, added } = integrityOf(context, known).difference!;
    const isAsPinned = digestOf(bundle.files.filter(({ path }) => !isLitter(path))) === approvedDigest(entry);
    const mismatch = `does not match the installed copy: ${listSome([...changed, ...added], 3) || 'it'} changed since`;
    return isAsPinned ? recorded : recorded.map((signature) => ({ ...signature, mismatch }));
  }
  const own = fileOf(bundle, signatureName);
  return own ? [await readSignature(own.bytes, bundle, knownTo(layers))] : [];
}

function givenSigners(context: Context, { trusted = [], identity, issuer }: VerifyOptions): LayerSigners | undefined {
  if (!identity !== !issuer) throw usageError('--identity and --issuer name a keyless signer together');
  if (trusted.length === 0 && !identity) return undefined;
  const pems = trusted.map((file) => {
    const text = readPolicyText(resolve(context.cwd, file));
    if (text === undefined) throw new SkillmoatError('not_found', `there is no file ${file}`);
    return parsePublicPem(text, file);
  });
  return {
    layer: 'user',
    path: 'the command line',
    required: false,
    roots: pems.flatMap(({ certificates }) => certificates),
    keys: pems.flatMap(({ keys }) => keys),
    identities: identity && issuer ? [{ subject: identity, issuer }] : [],
  };
}
