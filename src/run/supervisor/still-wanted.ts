import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf } from '../../error.ts';
import { processIdentity } from '../../files/process-identity.ts';
import { readStateFile } from '../../files/state-file.ts';
import type { Server } from '../../settings/team-credentials.ts';
import { cancelled, failed, type OpenRun, type RunEnding } from './open-run.ts';

const askEveryMs = 30_000;
const outage = { waitMinutes: 30, retryMs: 1000 };

/** Stops a paired runner's run that its server no longer wants, also while the runner is not there to hear of it. */
export function stopIfUnwanted(run: OpenRun, stop: AbortController): () => void {
  // The work goes on through an outage.
  const look = () => Promise.allSettled([endingIfUnwanted(run).then((ending) => ending && stop.abort(ending))]);
  const timer = setInterval(() => void look(), askEveryMs).unref();
  return () => clearInterval(timer);
}

/** Why the run must not push, if it must not. A server that is away may have revoked the runner, so it is waited for. */
export async function objectionToPush(run: OpenRun): Promise<RunEnding | undefined> {
  // A command that recovers the run has someone waiting.
  const mayWait = run.progress.supervisor === processIdentity();
  const deadline = Date.now() + (mayWait ? outage.waitMinutes * 60_000 : 0);
  for (let tries = 0; !existsSync(run.files.cancelled); tries++) {
    try {
      return (await endingIfUnwanted(run)) ?? (existsSync(run.files.cancelled) ? cancelled : undefined);
    } catch (error) {
      if (Date.now() >= deadline)
        return failed(
          `nothing was pushed, since the server could not be asked; its patch was kept: ${messageOf(error)}`,
        );
      if (tries === 0)
        run.log([{ type: 'notice', text: `waiting for the server before pushing: ${messageOf(error)}` }]);
      await sleep(outage.retryMs);
    }
  }
  return cancelled;
}

/** Throws if the server gives no answer. */
async function endingIfUnwanted({ context, plan, record }: OpenRun): Promise<RunEnding | undefined> {
  if (!plan.pairingFile) return undefined;
  const server = readStateFile<Server>(plan.pairingFile);
  if (!server) return { ...cancelled, reason: 'its runner is no longer paired' };
  const { serverApi } = await import('../server-api.ts');
  try {
    const api = serverApi(context, { url: server.url, token: server.token }, { timeoutMs: 10_000 });
    return (await api.isRunWanted({ params: { runId: record.id } })).wanted ? undefined : cancelled;
  } catch (error) {
    if (hasCode(error, 'unauthenticated')) return { ...cancelled, reason: 'its runner was revoked' };
    // A server of release 0.1.0 has no such route.
    if (hasCode(error, 'not_found')) return undefined;
    throw error;
  }
}
