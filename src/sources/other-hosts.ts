import { join } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { namesOfAddress } from '../net/address-names.ts';
import type { Context } from '../settings/context.ts';

/** The hosts on which a forge keeps its own large files. */
const storageOf: Record<string, RegExp> = {
  'github.com': /^(?:[\w-]+\.githubusercontent\.com|lfs\.github\.com|github-cloud\.s3\.amazonaws\.com)$/,
};

/**
 * Throws `not_approved` unless an address that a repository names is on that repository's host, or the user has agreed
 * to it. Nothing is sent there before. A yes is kept for that repository and host.
 */
export async function assertHostApproved(
  context: Context,
  repository: string,
  address: string,
  what: string,
): Promise<void> {
  const [own, host] = [hostIn(repository), hostIn(address)];
  if (own === host || (Object.hasOwn(storageOf, own) && storageOf[own]!.test(host))) return;
  const path = join(context.folders.state, 'other-hosts.json');
  const approved = () => readStateFile<{ approved: string[] }>(path)?.approved ?? [];
  const key = `${namesOfAddress({ url: repository }).at(-2)} ${host}`;
  if (approved().includes(key)) return;
  const problem = `${what} is on another host, ${host}`;
  if (!(await context.approveHost?.(`${problem}. Fetch it?`)))
    throw new SkillmoatError('not_approved', problem, { kind: 'refused', hint: 'pass --accept to fetch it' });
  writeAtomically(path, stateText({ approved: [...approved(), key] }));
}

/** With its port; empty for a repository on this machine. */
function hostIn(url: string): string {
  return (URL.parse(url)?.host || (/^(?:[^/@:]+@)?([^/:]+):(?!\/\/)/.exec(url)?.[1] ?? '')).toLowerCase();
}
