import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import type { Provisioned } from '../../team/provision/provision.ts';
import { emptyAccount } from './account.ts';
import { outcomesView } from './outcomes.ts';

export function provisionView(
  skills: readonly Provisioned[],
  invocation: { context: Context; flags: { dryRun?: boolean } },
): string {
  if (skills.length === 0) return emptyAccount;
  const shown = (path: string) => shortPath(invocation.context, path);
  const reasonFor = ({ shadowedBy, taken }: Provisioned) => {
    if (shadowedBy) return `not linked: the project's ${shown(shadowedBy)} shadows it`;
    return taken.length > 0 ? `not linked where something else stands: ${taken.map(shown).join(', ')}` : undefined;
  };
  return outcomesView(
    // A warning has named the backups.
    skills.map((skill) => ({ ...skill, backups: [], reason: reasonFor(skill) })),
    invocation,
  );
}
