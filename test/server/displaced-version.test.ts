import { expect, test } from 'vitest';
import { migrate } from '../../src/server/database/migrate.ts';
import { scratch } from '../support/scratch.ts';
import { startTeam } from '../support/server.ts';
import { onEachEngine, stopsAfter } from './engines.ts';

onEachEngine((engine) => {
  test('an upgrade puts back a version that a blocked one had displaced', async () => {
    const team = await stopsAfter(startTeam(scratch(), { env: await engine.emptyDatabase(), args: ['--no-runner'] }));
    for (const n of ['1', '2']) await team.publish('displaced', { n });
    await team.stop();
    await team.withStore(async ({ db, database }) => {
      await db.updateTable('skillVersions').set({ verdict: 'block' }).where('version', '=', 2).execute();
      await db.updateTable('skills').set({ listed: 0 }).execute();
      await db.schema.dropIndex('skillVersions_submittedBy_id').execute();
      await db.schema.alterTable('skills').dropColumn('claimedAt').execute();
      for (const column of ['upstream', 'needs'])
        await db.schema.alterTable('skillVersions').dropColumn(column).execute();
      await db.deleteFrom('migrations').where('name', '=', '008-directory-history').execute();

      await migrate(database);
      expect(await db.selectFrom('skills').selectAll().execute()).toMatchObject([{ currentVersion: 1, listed: 1 }]);
    });
  });
});
