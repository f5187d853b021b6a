import type { PolicyFile } from '../../policy/policy.ts';
import { firstTerms, splitPolicy } from '../../policy/terms.ts';
import { ApiError } from '../../protocol/errors.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { now } from '../clock.ts';
import { type Queries, isDiskFull } from '../database/database.ts';
import type { Caller } from '../feature.ts';
import type { RunnerFacts } from '../runners/runners.ts';
import { readSetting } from './settings.ts';

/** Release 0.1.0 names no version. Later ones do, and refuse every skill under a policy that they cannot enforce. */
const firstClient = 'skillmoat';
const ownClient = /^skillmoat(\/[\w.+-]{1,50})?$/;
const mostNamed = 20;

/** The policy as this client can take it. The client is noted, so that admins see who goes without the rest. */
export async function policyForClient(db: Queries, { tokenId }: Caller, { headers }: Request, policy: PolicyFile) {
  const client = headers.get('user-agent') ?? '';
  if (tokenId && ownClient.test(client)) {
    const token = await db.selectFrom('tokens').select('policyClient').where('id', '=', tokenId).executeTakeFirst();
    const note = db.updateTable('tokens').set({ policyClient: client }).where('id', '=', tokenId);
    // On a full disk, policy must still get out.
    if (token?.policyClient !== client)
      await note.execute().catch((error: unknown) => isDiskFull(error) || Promise.reject(error));
  }
  return client === firstClient ? splitPolicy(policy, firstTerms).known : policy;
}

/** What of a policy goes unenforced, and where. */
export async function unenforcedWarnings(db: Queries, policy: PolicyFile): Promise<string[]> {
  const terms = laterTermsIn(policy);
  if (!terms) return [];
  const tokens = await db
    .selectFrom('tokens')
    .innerJoin('users', 'users.id', 'tokens.userId')
    .select(['users.email', 'tokens.name'])
    .where('policyClient', '=', firstClient)
    .where('users.disabled', '=', 0)
    .where((is) => is('expiresAt', 'is', null).or('expiresAt', '>', now()))
    .orderBy('users.email')
    .execute();
  const runners = await db.selectFrom('runners').select(['name', 'facts']).orderBy('name').execute();
  const machines = tokens.map(({ email, name }) => `${email} (${oneLine(name, 60)})`);
  const outdated = runners.filter(isOutdated).map(({ name }) => oneLine(name, 60));
  return [
    machines.length > 0 &&
      `Not enforced until these machines upgrade from Skillmoat 0.1.0: ${terms}, for ${listSome(machines, mostNamed)}.`,
    outdated.length > 0 &&
      `These runners cannot enforce ${terms}, and take no runs until they are upgraded: ${listSome(outdated, mostNamed)}.`,
  ].filter((warning) => warning !== false);
}

export async function requireEnforcingRunner(db: Queries, runnerId: string): Promise<void> {
  const terms = laterTermsIn((await readSetting(db, 'policy'))?.policy ?? {});
  const runner =
    terms && (await db.selectFrom('runners').select(['name', 'facts']).where('id', '=', runnerId).executeTakeFirst());
  if (!runner || !isOutdated(runner)) return;
  throw new ApiError(409, 'runner_outdated', `the runner ${runner.name} cannot enforce ${terms} of the team policy`, {
    hint: 'upgrade Skillmoat on its machine, and start it again',
  });
}

function laterTermsIn(policy: PolicyFile): string {
  const { unknown } = splitPolicy(policy, firstTerms);
  return unknown.length > 0
    ? listSome(
        unknown.map((term) => `\`${oneLine(term, 60)}\``),
        5,
      )
    : '';
}

/** One that has never connected is judged when it does, before it is sent a run. */
function isOutdated({ facts }: { facts: string | null }): boolean {
  return facts !== null && !(JSON.parse(facts) as RunnerFacts).checksPolicy;
}
