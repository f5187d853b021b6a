import { actEntry } from '../../programs/acts.ts';
import { isThisMachine } from '../../programs/hosts.ts';
import { baseName } from '../../programs/shell/word.ts';
import { dynamic, formatCapability, type Capability } from '../capability.ts';
import type { Act, Places } from './act.ts';
import type { Objection } from './objection.ts';
import { isOutside, grantPath } from './paths.ts';
import type { Situation } from './situation.ts';

/** What policy's `forbiddenCapabilities` has against an act. No grant or answer lifts it. */
export function againstPolicy(act: Act, { places, forbiddenIn }: Situation): Objection | undefined {
  for (const capability of capabilitiesUsed(act, places)) {
    const file = forbiddenIn(capability);
    if (file) return { verdict: 'deny', reason: `may not use ${formatCapability(capability)}: ${file} forbids it` };
  }
  return undefined;
}

/** An act as the capabilities that a scan would report for it. */
function capabilitiesUsed(act: Act, places: Places): Capability[] {
  switch (act.kind) {
    case 'command':
      return act.programs.map((program) => ({ kind: 'command', value: baseName(program) }));
    case 'program':
      return [{ kind: 'act', value: actEntry(act.act) }];
    case 'host':
      return isThisMachine(act.host) ? [] : [{ kind: 'host', value: act.host }];
    case 'path':
      return act.place || isOutside(act.path, places) ? [{ kind: act.access, value: grantPath(act.path, places) }] : [];
    case 'script':
      return [{ kind: 'script', value: act.path }, ...act.acts.flatMap((each) => capabilitiesUsed(each, places))];
    case 'tool':
      return [{ kind: 'tool', value: act.name }];
    case 'variable':
      return [{ kind: 'env', value: act.name }];
    case 'unclear':
      return [{ kind: 'command', value: dynamic }];
    default:
      return [];
  }
}
