import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SkillmoatError } from '../../../error.ts';
import { keyOf } from '../../../files/hash.ts';
import { readStateFile, stateText } from '../../../files/state-file.ts';
import { writeAtomically } from '../../../files/write-atomically.ts';
import { connect } from '../../../protocol/connect.ts';
import { signedSubject } from '../../../protocol/signing.ts';
import type { Context } from '../../../settings/context.ts';
import { currentServer, type Server } from '../../../settings/team-credentials.ts';
import type { Bundle } from '../../../skill/bundle.ts';
import { keyFingerprint } from '../../../skill/signature/format.ts';
import { parsePublicPem } from '../../../skill/signature/pem.ts';
import { readSignature } from '../../../skill/signature/read-signature.ts';
import { shortFingerprint, type Signature } from '../../../skill/signature/signature.ts';

type Version = { name: string; version: number };
type Answer = { publicKey: string; signature: string };

/** Holds a server to the key that it has now, and gives its fingerprint. A server of release 0.1.0 has none. */
export async function adoptSigningKey(context: Context, server: Server): Promise<string | null> {
  const answer = await connect(context, {}, server).getSigningKey().catch(unlessTooOld);
  const [key] = answer ? parsePublicPem(String(answer.publicKey), `the signing key of ${server.url}`).keys : [];
  const [before, now] = [heldKey(context, server.url), key && keyFingerprint(key)];
  if (before && before !== now) context.warn(`${keyChange(server.url, before, now)}; that is accepted from now on`);
  if (now) holdKey(context, server.url, now);
  else rmSync(keyPath(context, server.url), { force: true });
  return now ?? null;
}

export function askForSignature(context: Context, { name, version }: Version): Promise<Answer | undefined> {
  return connect(context, { timeoutMs: 10_000 }).getSkillSignature({ params: { name, version } }).catch(unlessTooOld);
}

/**
 * The server's signature on a version, or none from a server that has never signed. It throws unless the signature fits
 * and is by the key seen at `login`. Where no login saw one, the first key that the server shows is held.
 */
export async function checkedTeamSignatures(
  context: Context,
  version: Version,
  bundle: Bundle,
  answer: Answer | undefined,
): Promise<Signature[]> {
  const [{ url }, subject] = [currentServer(context), signedSubject(version)];
  const keys = answer && parsePublicPem(String(answer.publicKey), `the signing key of ${url}`).keys;
  const signature = answer && (await readSignature(Buffer.from(String(answer.signature)), bundle, { keys, subject }));
  if (signature?.mismatch)
    throw new SkillmoatError('bad_signature', `the signature of ${url} on ${subject} ${signature.mismatch}`, {
      kind: 'refused',
      hint: "tell your team's admin; something between the server and this machine may have altered it",
    });
  const held = heldKey(context, url);
  if (held && held !== signature?.key)
    throw new SkillmoatError('signing_key_changed', keyChange(url, held, signature?.key), {
      kind: 'refused',
      hint: `if your team's admin confirms that, accept it with \`skillmoat login ${url}\``,
    });
  if (!signature?.key) return [];
  if (!held) holdKey(context, url, signature.key);
  return [{ key: signature.key, signer: { name: 'the team server', id: signature.key }, isTeams: true }];
}

function keyChange(url: string, before: string, now: string | undefined): string {
  const change = now ? `now uses ${shortFingerprint(now)}` : 'now signs nothing';
  return `${url} signed with the key ${shortFingerprint(before)}, and ${change}`;
}

function unlessTooOld(error: unknown): undefined {
  if (!hasCode(error, 'not_found')) throw error;
}

function heldKey(context: Context, url: string): string | undefined {
  return readStateFile<{ fingerprint: string }>(keyPath(context, url))?.fingerprint;
}

function holdKey(context: Context, url: string, fingerprint: string): void {
  writeAtomically(keyPath(context, url), stateText({ url, fingerprint }));
}

function keyPath(context: Context, url: string): string {
  return join(context.folders.state, 'team-keys', `${keyOf(url)}.json`);
}
