import { limitsOf } from '../../policy/policy.ts';
import { ApiError } from '../../protocol/errors.ts';
import { teamLimits } from '../../skill/limits.ts';
import { invalidSkill, requireSlug } from '../../skill/strict-manifest.ts';
import type { Services } from '../feature.ts';
import { teamPolicy } from '../settings/settings.ts';
import type { Jobs } from './jobs.ts';

/** Receives an upload under the limits, which the team's policy can tighten, and holds it to the contract. */
export async function takeUpload<Job extends 'pack' | 'scan'>(
  { db, workers }: Services,
  job: Job,
  name: string,
  { body, request }: { body: AsyncIterable<Uint8Array>; request: Request },
) {
  requireSlug(name);
  if (request.headers.get('content-type')?.startsWith('multipart/'))
    throw invalidSkill('the upload is a form', 'send the file itself as the body, as `curl --data-binary @FILE` does');
  const limits = limitsOf(await teamPolicy(db), teamLimits);
  const { receive } = await import('./receive.ts');
  return workers.memory.holding(async ({ hold, watch }) => {
    const upload = await receive(watch(body), limits, hold);
    return (await workers.run<'pack' | 'scan'>(job, name, upload, limits)) as Awaited<ReturnType<Jobs[Job]>>;
  });
}

/** Call it last in the transaction that stores an upload: a sender who has left by then has cancelled it. */
export function refuseCancelled({ request }: { request: Request }): void {
  if (request.signal.aborted) throw new ApiError(400, 'invalid_request', 'the upload was cancelled');
}
