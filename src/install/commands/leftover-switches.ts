import { disabledSkills } from '../../agents/agents.ts';
import { switchableAgents } from '../../agents/registry.ts';
import { isExpected } from '../../error.ts';
import { findOnDisk } from '../../project/peer-copy.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { folderName } from '../../skill/names.ts';
import { shellWord } from '../../text/wording.ts';
import type { Outcome } from '../pipeline.ts';

/** Takes out what `disable` wrote for skills that are now gone, so that the next skill of that name is not off. */
export async function forgetSwitches(
  context: Context,
  scope: Scope,
  removed: readonly { name: string; paths: string[] }[],
): Promise<void> {
  const placements = new Placements(context, scope);
  const gone = removed.filter(({ name }) => findOnDisk(placements, name).length === 0);
  for (const { switches } of switchableAgents) {
    await orWarn(context, 'a switch may have been left in the settings', async () => {
      const off = await (await switches.reader()).offIn(context, scope);
      const targets = gone
        .filter(({ name }) => off.includes(folderName(name)))
        .flatMap(({ name, paths }) =>
          paths.map((path) => ({ skill: { name, path }, scope: scope.kind, isGone: true })),
        );
      if (targets.length > 0) await (await switches.writer())(context, targets, true, {});
    });
  }
}

/** A switch that is shared, hand-written or older than the skill is not ours to take out, but must not go unsaid. */
export function warnIfSwitchedOff(context: Context, scope: Scope, outcomes: readonly Outcome[]): Promise<void> {
  return orWarn(context, 'it is not known whether a skill is switched off', async () => {
    const disabled = await disabledSkills(context, scope);
    for (const { name, status } of outcomes) {
      if (status !== 'installed' || !(disabled.has(name) || disabled.has(folderName(name)))) continue;
      context.warn(
        `${name} is switched off in an agent's settings; run \`skillmoat enable ${shellWord(name)}\` to use it`,
      );
    }
  });
}

/** The change is made by now, so settings that cannot be read or written do not fail the command. */
async function orWarn(context: Context, consequence: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!isExpected(error)) throw error;
    context.warn(`${consequence}: ${error.message}`);
  }
}
