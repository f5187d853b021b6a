import { settledLock } from '../../install/transaction/transaction.ts';
import { accountScope } from '../../project/account-scope.ts';
import type { Context } from '../../settings/context.ts';
import { provisionAccount } from './account.ts';
import { chooseSets } from './choose-sets.ts';
import { provisionSets } from './sets.ts';
import type { Provisioned, ProvisionOptions } from './terms.ts';

/**
 * Puts the user's account skills, and the skills of their team's sets, on this machine and brings them up to date.
 *
 * @example await provision(context, { yes: true, sets: ['design'] });
 */
export async function provision(context: Context, options: ProvisionOptions = {}): Promise<Provisioned[]> {
  // First, so that an interrupted swap is undone even if the server is down.
  const lock = await settledLock(context, accountScope(context));
  const sets = await chooseSets(context, options);
  const own = await provisionAccount(context, options, lock);
  const ownNames = own.flatMap(({ name, status }) => (status === 'removed' ? [] : name));
  // Sets are for every project, so the one that this runs in has no say.
  const shared = await provisionSets({ ...context, cwd: context.home }, options, sets, ownNames);
  for (const set of sets) if (!set.isTaken) options.onOptionalSet?.(set);
  return [...own, ...shared];
}
