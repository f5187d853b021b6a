import { TestRunner } from 'vitest';
import { facilities, lacks, type Facility } from '../platforms.ts';

/** Ends the running test as skipped, with the reason, on a system that lacks this. */
export function skipWithout(facility: Facility) {
  if (lacks(facility)) TestRunner.getCurrentTest().context.skip(facilities[facility].reason);
}
