import { randomUUID } from 'node:crypto';
import { sha256 } from '../../files/hash.ts';
import { ApiError, notFound } from '../../protocol/errors.ts';
import { pairingMinutes, type linkRoutes } from '../../protocol/link/routes.ts';
import type { runnerRoutes } from '../../protocol/runners.ts';
import { oneLine } from '../../text/printable.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { bearerOf } from '../http/access.ts';
import { skillsForRun } from '../project-skills/combined.ts';
import { failOrphanedRuns, takenRuns } from '../runs/lost-runs.ts';
import { unfinishedRuns } from '../runs/queries.ts';
import { newSecret } from '../secret.ts';
import { HeldLinks } from './held-links.ts';
import { presence, requireRunnerToken, toRunner } from './runners.ts';

export function runnerFeature(services: Services): Feature<typeof runnerRoutes & typeof linkRoutes> {
  const { db, database, bus, url } = services;
  const links = new HeldLinks(services);
  const startedAt = now();

  return {
    gates: { pairRunner: (request) => requireCode(db, request) },
    handlers: {
      listRunners: ({ query }) =>
        readPage(db.selectFrom('runners').selectAll(), query, { by: { name: 'text', id: 'text' } }, toRunner),

      createPairingCode: ({ caller, actor, body: { name } }) =>
        db.transaction().execute(async (tx) => {
          const { secret: code, hash } = newSecret('smp_');
          const expiresAt = now(pairingMinutes * minute);
          await tx.deleteFrom('pairingCodes').where('expiresAt', '<', now()).execute();
          await tx.insertInto('pairingCodes').values({ hash, name, createdBy: caller.id, expiresAt }).execute();
          await recordAudit(tx, actor, { action: 'runner.invite', target: name ?? 'a new runner' });
          return { code, url, expiresAt };
        }),

      pairRunner: ({ actor, request, body }) =>
        db.transaction().execute(async (tx) => {
          const code = await requireCode(tx, request);
          const used = await tx.deleteFrom('pairingCodes').where('hash', '=', code.hash).executeTakeFirst();
          if (!used.numDeletedRows) throw badCode();
          const { secret: token, hash } = newSecret('smr_');
          const runner = { id: randomUUID(), name: oneLine(code.name ?? body.name, 100) };
          await tx
            .insertInto('runners')
            .values({ ...runner, hash, builtIn: 0, createdAt: now() })
            .execute();
          await recordAudit(tx, actingAs(code, actor), { action: 'runner.pair', target: runner.name });
          return { ...runner, token };
        }),

      async deleteRunner({ actor, params: { runnerId } }) {
        await db.transaction().execute(async (tx) => {
          const row = await tx.deleteFrom('runners').where('id', '=', runnerId).returningAll().executeTakeFirst();
          if (!row) throw notFound('such runner');
          if (row.builtIn && toRunner(row).status === 'online') {
            throw new ApiError(409, 'built_in', 'the server itself runs this runner', {
              hint: 'start it with `skillmoat serve --no-runner` first',
            });
          }
          await tx.updateTable('projects').set({ runnerId: null }).where('runnerId', '=', runnerId).execute();
          await recordAudit(tx, actor, { action: 'runner.delete', target: row.name });
        });
        bus.publish('presence', runnerId, {});
        await failOrphanedRuns(services);
      },

      async connectRunner({ request }) {
        const runner = await requireRunnerToken(db, request);
        const taken = await takenRuns(db, runner.id);
        return (socket) => links.accept(socket, { ...runner, taken });
      },

      async isRunWanted({ request, params }) {
        const runner = await requireRunnerToken(db, request);
        const runs = unfinishedRuns(db).select('id').where('runnerId', '=', runner.id).where('cancelledBy', 'is', null);
        return { wanted: Boolean(await runs.where('id', '=', params.runId).executeTakeFirst()) };
      },

      async exportRunSkills({ request, params }) {
        const runner = await requireRunnerToken(db, request);
        const runs = unfinishedRuns(db).select('userId').where('runnerId', '=', runner.id);
        const run = await runs.where('id', '=', params.runId).executeTakeFirst();
        if (!run) throw notFound('such unfinished run on this runner');
        return skillsForRun(services, run.userId);
      },
    },
    chores: [{ name: 'tend runners', everyMs: presence.everyMs, run: () => links.tend() }],
    async start() {
      if (database.openChannel) return;
      // There is no other replica, so these sockets ended with an earlier process.
      await db.updateTable('runners').set({ connectionId: null }).where('seenAt', '<', startedAt).execute();
    },
  };
}

/** A code is void once its maker is no longer an admin. */
async function requireCode(db: Queries, { headers }: Request) {
  const code = await db
    .selectFrom('pairingCodes')
    .innerJoin('users', 'users.id', 'createdBy')
    .select(['hash', 'pairingCodes.name', 'users.id', 'users.email'])
    .where('hash', '=', sha256(bearerOf(headers)))
    .where('expiresAt', '>', now())
    .where('users.role', '=', 'admin')
    .where('users.disabled', '=', 0)
    .executeTakeFirst();
  if (code) return code;
  throw badCode();
}

function badCode(): ApiError {
  return new ApiError(401, 'unauthenticated', 'the pairing code is wrong, used or expired', {
    hint: 'make a new one on the Runners page',
  });
}
