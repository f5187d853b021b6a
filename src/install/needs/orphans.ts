import { readLock, type Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { listSome } from '../../text/wording.ts';
import { saidYes, type Consent } from '../consent.ts';
import { dependantsOf, orphansOf } from './dependants.ts';

export function warnOfDependants(context: Context, lock: Lock, leaving: readonly string[]): void {
  const unwanted = [...leaving, ...newOrphans(lock, orphansOf(lock, leaving))];
  for (const name of leaving) {
    const dependants = dependantsOf(lock, name).filter((dependant) => !unwanted.includes(dependant));
    if (dependants.length > 0) context.warn(`${name} is needed by ${listSome(dependants)}, which may stop working`);
  }
}

/** Offers to remove what came only with the skills that are leaving. Where nobody is asked, it names the command. */
export async function orphansToDrop(
  context: Context,
  scope: Scope,
  lock: Lock,
  leaving: readonly string[],
  consent: Pick<Consent, 'yes' | 'dryRun' | 'prompter'>,
): Promise<string[]> {
  const orphans = newOrphans(lock, orphansOf(lock, leaving));
  if (orphans.length === 0) return [];
  const prompter = saidYes(consent) || consent.dryRun ? undefined : consent.prompter;
  if (prompter)
    return (await prompter.confirm(`No other skill needs ${listSome(orphans)}. Remove too?`)) ? orphans : [];
  context.warn(advice(scope, orphans));
  return [];
}

/** After an update. `before` is the lock as it was. */
export function warnOfOrphans(context: Context, scope: Scope, before: Lock): void {
  const orphans = newOrphans(before, orphansOf(readLock(scope)));
  if (orphans.length > 0) context.warn(advice(scope, orphans));
}

function newOrphans(before: Lock, orphans: string[]): string[] {
  const known = orphansOf(before);
  return orphans.filter((name) => !known.includes(name));
}

function advice(scope: Scope, orphans: string[]): string {
  const command = scopedCommand(scope.kind, 'remove', ...orphans);
  return `no skill needs ${listSome(orphans)} any more; \`${command}\` drops ${orphans.length > 1 ? 'them' : 'it'}`;
}
