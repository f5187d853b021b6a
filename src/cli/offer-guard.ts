import { existsSync } from 'node:fs';
import { readText } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { guardedAgents, guardState } from '../guard/folders.ts';
import { hooksFile } from '../guard/setup/hooks-file.ts';
import type { Invocation } from './command.ts';
import { tell } from './terminal/output.ts';
import { style } from './terminal/style.ts';

/** After `add`: offers the guard once on a terminal, and otherwise says in one line that it is off. */
export async function offerGuard({
  context,
  interactive,
  flags,
}: Pick<Invocation, 'context' | 'interactive'> & { flags: { yes: boolean } }): Promise<void> {
  const isOn = (managed: boolean) =>
    guardedAgents.some((agent) => readText(hooksFile(context, agent, managed))?.includes('skillmoat-hook'));
  if (isOn(false)) {
    const { installRuntime, isRuntimeCurrent } = await import('../guard/setup/runtime.ts');
    if (!isRuntimeCurrent(context)) await installRuntime(context);
    return;
  }
  const declined = guardState(context, 'declined');
  if (isOn(true)) return;
  if (!interactive || flags.yes || existsSync(declined))
    return tell(style.dim('The guard is off, so nothing holds skills to their grants: run `skillmoat guard on`.'));

  const { confirm } = await import('./terminal/ask.ts');
  if (!(await confirm('Switch the guard on? Its hooks in Claude Code and Codex hold each skill to its grant.', true)))
    return writeAtomically(declined, '', { durable: false });
  await (await import('../guard/setup/switch.ts')).guardOn(context);
  const { statusView } = await import('./views/guard.ts');
  tell(statusView(await (await import('../guard/setup/status.ts')).guardStatus(context), context));
}
