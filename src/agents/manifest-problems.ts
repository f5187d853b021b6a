import type { ManifestProblem } from '../skill/manifest/problem.ts';
import { adapters } from './registry.ts';

/** A problem in a SKILL.md, with what it does to the agents. */
export function describeProblem(problem: ManifestProblem): string {
  const effects = adapters.flatMap(({ name, faultyManifest }) =>
    faultyManifest?.when(problem) ? `${name} ${faultyManifest.effect}` : [],
  );
  return effects.length > 0 ? `${problem.message}; ${effects.join(' and ')}` : problem.message;
}
