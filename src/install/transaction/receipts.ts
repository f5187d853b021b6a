import { join } from 'node:path';
import { readStateFile, stateText } from '../../files/state-file.ts';
import type { Replacement } from '../../files/write-atomically.ts';
import type { PinnedEntry } from '../../project/lock-entry.ts';
import { globalScope, projectScope, type Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';

/**
 * What Skillmoat last put on this disk for one skill. After a `git pull` the lock describes another version, and only
 * this tells an old copy from an edited one.
 */
export interface Receipt {
  /** Absent in what release 0.1.0 wrote. */
  entry?: PinnedEntry;
  paths: string[];
  fingerprints: string[];
}

export function readReceipts(scope: Scope): Map<string, Receipt> {
  return new Map(Object.entries(readStateFile<{ skills: Record<string, Receipt> }>(pathOf(scope))?.skills ?? {}));
}

/** A project in the home folder has the user's folders. These are the receipts of the other of those two scopes. */
export function receiptsBeside(context: Context, scope: Scope): Receipt[] {
  const user = globalScope(context);
  if (scope.root !== user.root || scope.isAccount) return [];
  return [...readReceipts(scope.kind === 'project' ? user : projectScope(context, user.root)).values()];
}

export function receiptsFile(scope: Scope, receipts: ReadonlyMap<string, Receipt>): Replacement {
  return {
    path: pathOf(scope),
    text: stateText({ lock: scope.lockPath, skills: Object.fromEntries(receipts) }),
    durable: false,
  };
}

function pathOf(scope: Scope): string {
  return join(scope.stateFolder, scope.isAccount ? 'account-receipts.json' : 'receipts.json');
}
