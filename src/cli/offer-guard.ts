import { existsSync } from 'node:fs';
import { isHooked } from '../agents/folders.ts';
import { adapterNames, adapters } from '../agents/registry.ts';
import { isExpected } from '../error.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { guardState } from '../guard/folders.ts';
import type { Invocation } from './command.ts';
import { tell } from './terminal/output.ts';
import { style } from './terminal/style.ts';

type Setting = Pick<Invocation, 'context' | 'interactive'> & { flags: { yes: boolean } };

/**
 * After `add`: offers the guard once on a terminal, and otherwise says in one line that it is off. If it is on, its copy
 * of Skillmoat is brought up to date. The install has succeeded by now, so a failure here is only a warning.
 */
export async function offerGuard(setting: Setting): Promise<void> {
  try {
    await offer(setting);
  } catch (error) {
    if (!isExpected(error)) throw error;
    if (error.code !== 'cancelled') setting.context.warn(`the guard was left as it is: ${error.message}`);
  }
}

async function offer(setting: Setting): Promise<void> {
  const { context, flags } = setting;
  const isOn = (managed: boolean) => adapters.some((adapter) => isHooked(context, adapter, managed));
  if (isOn(false)) {
    const { installRuntime, isRuntimeCurrent } = await import('../guard/setup/runtime.ts');
    if (!isRuntimeCurrent(context)) await installRuntime(context);
    return;
  }
  if (isOn(true)) return;
  const offered = guardState(context, 'offered');
  if (flags.yes || !setting.interactive || existsSync(offered))
    return tell(style.dim('The guard is off, so nothing holds skills to their grants: run `skillmoat guard on`.'));

  const { confirm } = await import('./terminal/ask.ts');
  const agreed = await confirm(`Switch the guard on? Its hooks in ${adapterNames} hold each skill to its grant.`, true);
  writeAtomically(offered, '', { durable: false });
  if (!agreed) return;
  await (await import('../guard/setup/switch.ts')).guardOn(context);
  const { statusView } = await import('./views/guard.ts');
  tell(statusView(await (await import('../guard/setup/status.ts')).guardStatus(context), context));
}
