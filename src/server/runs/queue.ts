import { randomBytes } from 'node:crypto';
import { sha256 } from '../../files/hash.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import { noResult } from '../../protocol/run.ts';
import { labelOf, type RunOrigin, type RunRequest } from '../../protocol/runs.ts';
import { withSlashCommand } from '../../skill/mentions.ts';
import { oneLine } from '../../text/printable.ts';
import { count, timeInWords } from '../../text/wording.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { requireBudget } from '../budgets/budgets.ts';
import { day, now } from '../clock.ts';
import type { Queries, Transaction } from '../database/database.ts';
import type { Services } from '../feature.ts';
import { requireAdmin } from '../http/access.ts';
import { requireProject } from '../projects/projects.ts';
import { findRunner, noRunner, requireOffered } from '../runners/runners.ts';
import { requireEnforcingRunner } from '../settings/old-clients.ts';
import { forbidsRunning, teamPolicy } from '../settings/settings.ts';
import { requireTrusted } from './admission.ts';
import { unfinishedRuns } from './queries.ts';
import { resultColumns } from './result-columns.ts';
import type { RunOnRunner } from './results.ts';
import type { StoredRequest } from './tables.ts';
import { requireDoable, unaskedProfile } from './tasks.ts';

const mostUnfinished = 200;
const mostInADay = 10_000;

interface NewRun {
  projectId: string;
  member: Member;
  request: RunRequest & Pick<StoredRequest, 'mentions'>;
  origin: RunOrigin;
  originId?: string;
  key?: string;
}

/**
 * Stores a run for its runner to take. It refuses with an `ApiError` before it writes anything, so the transaction can
 * go on. Once that has committed, publish `work`.
 */
export async function queueRun(
  { database }: Services,
  tx: Transaction,
  actor: Actor,
  run: NewRun,
): Promise<RunOnRunner> {
  const { projectId, member, origin, originId, key } = run;
  const runId = (key ? sha256([projectId, member.id, key].join('\0')) : randomBytes(8).toString('hex')).slice(0, 16);
  await database.lock(tx, `runs/${projectId}`);
  const earlier = key && (await tx.selectFrom('runs').select('runnerId').where('id', '=', runId).executeTakeFirst());
  if (earlier) return { ...earlier, runId };

  const { runnerId, request } = await settleRequest(tx, projectId, member, run.request);
  await requireBudget(tx, { projectId, userId: member.id });
  await requireDailyRoom(tx, projectId);
  const waiting = unfinishedRuns(tx).where('runnerId', '=', runnerId).where('projectId', '=', projectId);
  const { total } = await waiting.select(({ fn }) => fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  if (total >= mostUnfinished) {
    throw new ApiError(409, 'queue_full', `the project has ${total} unfinished runs, which is the most`, {
      hint: 'let some finish, or cancel them',
    });
  }

  const skill = labelOf(request);
  const { persona, profile, model = null, output, permissionMode, approvedScripts } = request;
  await tx
    .insertInto('runs')
    .values({
      id: runId,
      projectId,
      runnerId,
      userId: member.id,
      skill,
      origin,
      originId,
      ...resultColumns({ ...noResult, model }),
      delivery: 'waiting',
      request: JSON.stringify(request),
      createdAt: now(),
    })
    .execute();
  const details = { skill, persona, origin, originId, profile, output, permissionMode, approvedScripts };
  await recordAudit(tx, actor, { action: 'run.start', target: runId, projectId, details });
  return { runnerId, runId };
}

/** Runs that end at once never fill the queue, and each is kept for good. */
async function requireDailyRoom(db: Queries, projectId: string): Promise<void> {
  const oldest = await db
    .selectFrom('runs')
    .select('createdAt')
    .where('projectId', '=', projectId)
    .where('createdAt', '>', now(-day))
    .orderBy('createdAt', 'desc')
    .limit(1)
    .offset(mostInADay - 1)
    .executeTakeFirst();
  if (!oldest) return;
  const roomAt = Date.parse(oldest.createdAt) + day;
  throw new ApiError(429, 'rate_limited', `a project may start ${count(mostInADay, 'run')} in 24 hours`, {
    hint: `see in its history what starts so many; there is room again at ${timeInWords(roomAt)}`,
    details: { retryAfterSeconds: Math.ceil((roomAt - Date.now()) / 1000) },
  });
}

/** Fills in the project's defaults, and refuses what this member may not run there. */
export async function settleRequest(db: Queries, projectId: string, member: Member, asked: RunRequest) {
  const project = await requireProject(db, projectId);
  const permissionMode = asked.permissionMode ?? project.permissionMode;
  if (permissionMode === 'bypassPermissions') requireAdmin(member, 'run with bypassPermissions');
  const runner = await findRunner(db, project.runnerId);
  if (!runner) throw noRunner();
  const request: StoredRequest = {
    ...asked,
    profile: asked.profile ?? (await unaskedProfile(db, project, runner, asked.persona)),
    permissionMode,
    project: { path: project.path, base: project.base },
  };
  await requireDoable(db, runner.id, request);
  requireTrusted(runner, member);
  requireOffered(runner, request);
  await requireEnforcingRunner(db, runner.id);
  const { skill } = withSlashCommand(request);
  if (skill !== undefined && forbidsRunning(await teamPolicy(db), skill))
    throw new ApiError(409, 'not_runnable', `the team policy lists ${oneLine(skill, 200)} under notRunnable`);
  return { runnerId: runner.id, request };
}
