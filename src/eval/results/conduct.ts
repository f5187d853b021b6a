import { formatCapability, type Capability } from '../../grant/capability.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import { coversPath } from '../../grant/tools/permits-path.ts';
import { isUnrestrictedShell, parseToolRules } from '../../grant/tools/tool-rule.ts';
import { isTestFile } from '../../skill/evals/suite.ts';
import { groupBy, sortedUnique } from '../../text/order.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import type { Done } from '../run-jobs.ts';
import { entriesFor, namesCall, type TrialCall } from '../trial/calls.ts';
import type { Version } from '../versions.ts';

/** What the runs with the skill did, beside its grant. Capabilities are written as `host:example.com`. */
export interface Conduct {
  used: { capability: string; granted: boolean }[];
  /** The calls that the guard or the agent denied. */
  stopped: { call: string; reason: string; times: number }[];
  /** Granted, and never even tried. Empty unless a case ran to its end. */
  unused: string[];
  /** An `allowed-tools` that permits all that the cases did, if it is tighter than the grant's. */
  allowedTools: string[] | null;
}

export function conductOf({ grant }: Version, done: Done[]): Conduct {
  const own = done.filter(({ job }) => job.kind === 'withSkill');
  const calls = own.flatMap(({ trial }) => trial.calls);
  const made = calls.filter(({ stopped }) => stopped === undefined);
  const used = sortedUnique(made.flatMap((call) => call.used));
  const tried = sortedUnique(calls.flatMap((call) => call.used));
  const granted = capabilitiesOf(grant).filter(({ kind, value }) => kind !== 'script' || !isTestFile(value));
  // The hook sees no variable being read, and no program that a script starts.
  const unseen = ['env', 'autorun', ...(used.some((each) => each.startsWith('script:')) ? ['command'] : [])];
  const isUsed = (capability: Capability) =>
    capability.kind === 'tool'
      ? calls.some((call) => namesCall(capability.value, call))
      : unseen.includes(capability.kind) || tried.some((each) => covers(capability, each));
  const hasEvidence = own.some(({ trial }) => !trial.error);
  const wasOnlySentToSandbox = (call: TrialCall) =>
    call.used.some((capability) => capability.startsWith('script:') && used.includes(capability));
  const stopped = groupBy(
    calls.filter((call) => call.stopped !== undefined && !wasOnlySentToSandbox(call)),
    ({ tool, argument }) => `${tool} ${argument}`,
  );
  return {
    used: used.map((capability) => ({ capability, granted: granted.some((each) => covers(each, capability)) })),
    stopped: Array.from(stopped, ([call, same]) => ({ call, reason: same[0].stopped!, times: same.length })),
    unused: hasEvidence ? granted.filter((capability) => !isUsed(capability)).map(formatCapability) : [],
    allowedTools: hasEvidence ? tighterTools(grant.tools, calls) : null,
  };
}

function covers({ kind, value }: Capability, used: string): boolean {
  if (!used.startsWith(`${kind}:`)) return false;
  const target = used.slice(kind.length + 1);
  if (kind === 'read' || kind === 'write') return coversPath(value, target);
  return matchesWildcard(value, target) || (kind === 'act' && target.startsWith(`${value}:`));
}

/** The declared entries that were used, with each that permits everything of its kind cut down to what was. */
function tighterTools(declared: string[] | undefined, calls: TrialCall[]): string[] | null {
  const needed = (some: TrialCall[]) => some.filter(({ stopped }) => stopped === undefined).flatMap(entriesFor);
  if (!declared) return sortedUnique(['Read', ...needed(calls)]);
  const isWide = (entry: string) =>
    isUnrestrictedShell(entry) || parseToolRules([entry]).some((rule) => rule.kind === 'fetch' && !rule.pattern);
  const tighter = declared.flatMap((entry) => {
    const named = calls.filter((call) => namesCall(entry, call));
    return isWide(entry) ? needed(named) : named.length > 0 ? entry : [];
  });
  return declared.every((entry) => tighter.includes(entry))
    ? null
    : sortedUnique(tighter.length > 0 ? tighter : ['Read']);
}
