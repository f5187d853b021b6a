import { ApiError, notFound, staleChange } from '../../protocol/errors.ts';
import type { setRoutes, SetTerms, SkillSet } from '../../protocol/sets.ts';
import { sortedUnique } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import { underLock, type Queries } from '../database/database.ts';
import type { Caller, Feature, Services } from '../feature.ts';
import { requireProject } from '../projects/projects.ts';
import { groupHandlers } from './groups.ts';
import { currentVersions, readSets } from './sets.ts';

const mostSets = 200;

export function setFeature(services: Services): Feature<typeof setRoutes> {
  const { db, database } = services;
  return {
    handlers: {
      listSets: async ({ caller }) => ({
        items: (await readSets(db, caller)).filter(({ isOffered }) => isOffered || caller.role === 'admin'),
      }),

      createSet: ({ caller, actor, body: { name, ...typed } }) =>
        underLock(database, 'sets', async (tx) => {
          const names = await tx.selectFrom('skillSets').select('name').execute();
          if (names.some((set) => set.name === name))
            throw new ApiError(409, 'name_taken', `a set is named ${name} already`);
          if (names.length >= mostSets) throw new ApiError(409, 'too_many', `a team can have ${mostSets} sets`);
          const terms = await checkedTerms(tx, typed, []);
          await tx
            .insertInto('skillSets')
            .values({ name, terms: JSON.stringify(terms), updatedAt: now() })
            .execute();
          await recordAudit(tx, actor, { action: 'set.create', target: name, details: terms });
          return requireSet(tx, caller, name);
        }),

      updateSet: ({ caller, actor, params: { name }, body: { updatedAt, ...typed } }) =>
        underLock(database, 'sets', async (tx) => {
          const row = await tx.selectFrom('skillSets').selectAll().where('name', '=', name).executeTakeFirst();
          if (!row) throw notFound('such set');
          if (updatedAt !== undefined && updatedAt !== row.updatedAt) throw staleChange(`the set ${name}`);
          const before = JSON.parse(row.terms) as SetTerms;
          const after = await checkedTerms(tx, typed, before.skills);
          const changed = { terms: JSON.stringify(after), updatedAt: now() };
          await tx.updateTable('skillSets').set(changed).where('name', '=', name).execute();
          await recordAudit(tx, actor, { action: 'set.update', target: name, edit: { before, after } });
          return requireSet(tx, caller, name);
        }),

      deleteSet: ({ caller, actor, params: { name } }) =>
        underLock(database, 'sets', async (tx) => {
          await requireSet(tx, caller, name);
          await tx.deleteFrom('skillSets').where('name', '=', name).execute();
          await recordAudit(tx, actor, { action: 'set.delete', target: name });
        }),

      chooseSet: ({ caller, actor, params: { name }, body: { taken } }) =>
        underLock(database, 'sets', async (tx) => {
          const { isOffered, isTaken, required } = await requireSet(tx, caller, name);
          if (!isOffered) throw notFound('such set for you');
          if (taken === isTaken) return;
          if (required) throw new ApiError(409, 'set_required', `your team requires the set ${name}`);
          const choice = { userId: caller.id, name };
          if (taken) await tx.insertInto('setChoices').values(choice).execute();
          else
            await tx
              .deleteFrom('setChoices')
              .where((where) => where.and(choice))
              .execute();
          await recordAudit(tx, actor, { action: taken ? 'set.take' : 'set.leave', target: name });
        }),

      ...groupHandlers(services),
    },
  };
}

async function requireSet(db: Queries, caller: Caller, name: string): Promise<SkillSet> {
  const [set] = await readSets(db, caller, name);
  if (!set || !(set.isOffered || caller.role === 'admin')) throw notFound('such set for you');
  return set;
}

/** A skill that the set holds already may stay while it has no approved version. */
async function checkedTerms(db: Queries, typed: SetTerms, held: string[]): Promise<SetTerms> {
  const skills = sortedUnique(typed.skills.map((name) => name.replace(/^team:/, '')));
  const versions = await currentVersions(db, skills);
  const lacking = skills.filter((name) => !versions.get(name)?.version && !held.includes(name));
  if (lacking.length > 0)
    throw new ApiError(
      409,
      'not_approved',
      `the directory has no approved skill named ${oneLine(listSome(lacking, 5), 200)}`,
    );
  const [groups, projectIds] = typed.everyone ? [[], []] : [sortedUnique(typed.groups), sortedUnique(typed.projectIds)];
  if (!typed.everyone && groups.length + projectIds.length === 0)
    throw new ApiError(400, 'invalid_request', 'a set must be for everyone, or for a group or a project');
  for (const id of projectIds) await requireProject(db, id);
  return { ...typed, skills, groups, projectIds };
}
