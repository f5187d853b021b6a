import { ApiError } from '../../protocol/errors.ts';
import type { RunnerSummary } from '../../protocol/runners.ts';
import type { RunRequest } from '../../protocol/runs.ts';
import type { Queries } from '../database/database.ts';
import { storedPersonas } from '../project-skills/personas.ts';
import type { RunnerFacts } from '../runners/runners.ts';

/** Refuses a request with nothing to do, or a task for a runner that takes none. One that never connected is judged when it does. */
export async function requireDoable(db: Queries, runnerId: string, request: RunRequest): Promise<void> {
  const { skill, persona } = request;
  if (skill === undefined && !request.arguments.trim())
    throw new ApiError(422, 'nothing_to_run', 'a run needs a skill, or a task in its arguments');
  if (skill !== undefined && persona === undefined) return;
  const runner = await db.selectFrom('runners').select(['name', 'facts']).where('id', '=', runnerId).executeTakeFirst();
  if (!runner?.facts || (JSON.parse(runner.facts) as RunnerFacts).takesTasks) return;
  throw new ApiError(409, 'runner_outdated', `the runner ${runner.name} is too old to run a persona or a task`, {
    hint: 'upgrade Skillmoat on its machine, and start it again',
  });
}

/** The profile of a run that asks for none: the project's, unless the persona's `provider` is another agent. */
export async function unaskedProfile(
  db: Queries,
  project: { id: string; defaultProfile: string | null },
  { profiles, defaultProfile }: RunnerSummary,
  persona: string | undefined,
): Promise<string | undefined> {
  const wanted = persona && (await storedPersonas(db, project.id))?.find(({ slug }) => slug === persona)?.runtime;
  const fitting = profiles.filter(({ runtime }) => runtime === wanted).map(({ name }) => name);
  if (wanted && fitting.length === 0 && profiles.length > 0)
    throw new ApiError(
      422,
      'unknown_profile',
      `the persona ${persona} runs on ${wanted}, which this project's runner lacks`,
      {
        hint: 'choose a profile for the run, or install that agent on the runner',
      },
    );
  const usual = [project.defaultProfile, defaultProfile].find((name) => name !== null && fitting.includes(name));
  return usual ?? fitting[0] ?? project.defaultProfile ?? undefined;
}
