import { addIndex, type Migration } from '../migration.ts';

export const addDirectoryHistory: Migration = async (tx) => {
  await tx.schema.alterTable('skills').addColumn('claimedAt', 'text').execute();
  await tx.schema.alterTable('skillVersions').addColumn('upstream', 'text').execute();
  await tx.schema.alterTable('skillVersions').addColumn('needs', 'text').execute();
  await addIndex(tx, 'skillVersions', 'submittedBy', 'id');

  // Until now, a blocked version could take the place of one that is not.
  const displaced = await tx
    .selectFrom('skills')
    .innerJoin('skillVersions as v', 'v.name', 'skills.name')
    .select(({ fn }) => ['skills.name', fn.max('v.version').as('version')])
    .where((is) => is.and({ 'skills.listed': 0, 'v.status': 'approved' }))
    .where('v.verdict', '!=', 'block')
    .groupBy('skills.name')
    .execute();
  const newest = tx.selectFrom('skills').select(({ fn }) => fn.max('revision').as('revision'));
  for (const { name, version } of displaced) {
    const revision = (await newest.executeTakeFirstOrThrow()).revision + 1;
    await tx
      .updateTable('skills')
      .set({ currentVersion: version, listed: 1, revision })
      .where('name', '=', name)
      .execute();
  }
};
