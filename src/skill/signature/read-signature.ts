import { isRecord, parseJson } from '../../text/record.ts';
import { formatBytes } from '../../text/wording.ts';
import { authenticate, type KnownToReader } from './authenticate.ts';
import type { Signature } from './signature.ts';
import { statementMismatch, type SignedFiles } from './statement.ts';

/** Room for the most files that a skill may have, with long paths. */
const largestSignature = 8 * 1024 ** 2;

export interface ReadSignatureOptions extends KnownToReader {
  /** What the statement must call the skill. */
  subject?: string;
}

/** Checks an OMS signature with no network. Whatever is wrong with it is its `mismatch`. */
export async function readSignature(
  bytes: Uint8Array,
  skill: SignedFiles,
  options: ReadSignatureOptions = {},
): Promise<Signature> {
  if (bytes.length > largestSignature) return { mismatch: `is larger than ${formatBytes(largestSignature)}` };
  const bundle = parseJson(new TextDecoder().decode(bytes));
  if (!isRecord(bundle)) return { mismatch: 'is not a JSON object in UTF-8' };
  const { payload, ...signature } = await authenticate(bundle, options);
  const mismatch = payload && statementMismatch(payload, skill, options.subject);
  return mismatch ? { ...signature, mismatch } : signature;
}
