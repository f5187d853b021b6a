import { hasManifest } from '../../agents/candidates.ts';
import { except } from '../../grant/capability.ts';
import { mergeRemedies, type Remedy } from '../../grant/decision/explain.ts';
import { isBelow } from '../../grant/decision/paths.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { Pins } from '../../trust/pins.ts';
import type { LogEntry } from '../log.ts';
import { examine } from '../skills/examine.ts';
import { identify } from '../skills/identify.ts';

/**
 * What these questions asked for and their skills still lack. Only this project's questions count, as a relative path
 * means another file elsewhere. Scripts and added files are approved by content, which may have changed since.
 */
export async function ungranted(context: Context, entries: readonly LogEntry[]): Promise<Remedy[]> {
  const [root, pins] = [findProjectRoot(context), new Pins(context)];
  const asked = entries.flatMap(({ cwd, remedies = [] }) => (cwd && isBelow(root, cwd) ? remedies : []));
  const open: Remedy[] = [];
  for (const { skill, folder, capabilities: wanted } of mergeRemedies(asked)) {
    if (!hasManifest(folder)) continue;
    const { grant } = await examine(context, identify(context, pins, folder, skill));
    const capabilities = except(wanted, capabilitiesOf(grant)).filter(({ kind }) => kind !== 'script');
    if (capabilities.length > 0) open.push({ skill, folder, capabilities });
  }
  return open;
}
