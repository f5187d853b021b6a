import { unless } from '../error.ts';
import type { Policy } from '../policy/policy.ts';
import { assertNoRefusal, sourceRefusals } from '../policy/refusals.ts';
import { kindOf, sourceOf, type Source } from './kinds/registry.ts';
import type { Origin } from './source.ts';

/** Throws unless policy allows the source. Call it before fetching. */
export function assertSourceAllowed(policy: Policy, source: Source, root: string): void {
  if (policy.length > 0) assertNoRefusal(sourceRefusals(policy, kindOf(source).names(source, root)));
}

/** The names by which policy can allow a lock entry's source. One that is never fetched, such as `account:NAME`, has only its own. */
export function sourceNamesOf(origin: Origin, root: string): string[] {
  const source = unless(['unsupported_source', 'usage', 'invalid_lock'], () => sourceOf(origin, root));
  return source ? kindOf(source).names(source, root) : [origin.source];
}

/** The names of the source from which a team copied the skill, if it did. */
export function upstreamNamesOf({ copiedFrom }: Origin, root: string): string[] | undefined {
  return copiedFrom && sourceNamesOf(copiedFrom, root);
}
