import { join } from 'node:path';
import { realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { globalScope, type Scope } from './scope.ts';

/**
 * Where `provision` keeps and pins account skills. It links into the same agent folders as `add -g`, so the two share
 * a journal: they never write at once, and either settles what the other left interrupted.
 */
export function accountScope(context: Context): Scope {
  return {
    ...globalScope(context),
    isAccount: true,
    lockPath: join(context.folders.data, 'account-lock.json'),
    sharedFolder: realPath(join(context.folders.data, 'account')),
  };
}
