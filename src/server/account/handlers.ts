import { isDeepStrictEqual } from 'node:util';
import type { accountRoutes } from '../../protocol/account.ts';
import { ApiError, staleChange } from '../../protocol/errors.ts';
import { listSome } from '../../text/wording.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import { readBlob, writeBlob } from '../database/blobs.ts';
import { underLock } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { readUpstream } from '../uploads/read-provenance.ts';
import { refuseCancelled, takeUpload } from '../uploads/take-upload.ts';
import { exportSkills, keyOfMember } from './export.ts';
import { findVersion, newestOf, requireAccountVersion, versionsOf, requireAccountRoom } from './queries.ts';
import { aliasOf, openArchive, openFiles, openSummary, sealSkill, sealSummary } from './sealed-skill.ts';

export function accountFeature(services: Services): Feature<typeof accountRoutes> {
  const { db, database } = services;
  const keyOf = (userId: string) => keyOfMember(services, userId);

  return {
    handlers: {
      async listAccountSkills({ caller, query }) {
        const key = await keyOf(caller.id);
        return readPage(newestOf(db, caller.id), query, { by: { name: 'text' } }, (row) => openSummary(key, row));
      },

      async pushAccountSkill({ caller: { id: userId }, actor, params: { name }, query, ...upload }) {
        const upstream = readUpstream(query.upstream);
        const {
          files,
          archive,
          archiveDigest: _,
          leftOut,
          withSecrets,
          ...packed
        } = await takeUpload(services, 'pack', name, upload);
        const summary = { ...packed, upstream };
        if (withSecrets.length > 0 && query.secrets !== 'allow')
          throw new ApiError(
            422,
            'embedded_secret',
            `there is what looks like a secret in ${listSome(withSecrets, 5)}`,
            {
              hint: 'read it from an environment variable; if it is made up, send the skill with ?secrets=allow',
            },
          );
        const key = await keyOf(userId);
        return underLock(database, `account/${userId}`, async (tx) => {
          const newest = await findVersion(tx, userId, name);
          if (newest && isDeepStrictEqual(openFiles(key, newest), files)) {
            if (upstream && !openSummary(key, newest).upstream) {
              newest.summary = sealSummary(key, newest, summary);
              const stored = tx
                .updateTable('accountSkills')
                .where((is) => is.and({ userId, name, version: newest.version }));
              await stored.set({ summary: newest.summary }).execute();
            }
            return { ...openSummary(key, newest), changed: false, leftOut };
          }
          if (query.after !== undefined && query.after !== (newest?.version ?? 0))
            throw staleChange(`${name} in your account`);

          const place = { userId, name, version: (newest?.version ?? 0) + 1 };
          const { archive: content, ...sealed } = sealSkill(key, place, summary, files, archive);
          await requireAccountRoom(tx, userId, content.length + sealed.summary.length + sealed.files.length);
          const row = {
            ...place,
            ...sealed,
            blobId: await writeBlob(tx, content),
            storedBytes: content.length,
            createdAt: now(),
          };
          await tx.insertInto('accountSkills').values(row).execute();
          await recordAudit(tx, actor, { action: 'account.push', target: `${aliasOf(key, name)}@${place.version}` });
          refuseCancelled(upload);
          return { ...openSummary(key, row), changed: true, leftOut };
        });
      },

      async getAccountSkill({ caller, params, query }) {
        const row = await requireAccountVersion(db, caller.id, params.name, query.version);
        const key = await keyOf(caller.id);
        return { ...openSummary(key, row), files: openFiles(key, row) };
      },

      async listAccountVersions({ caller, params, query }) {
        await requireAccountVersion(db, caller.id, params.name);
        const key = await keyOf(caller.id);
        const versions = versionsOf(db, caller.id).where('name', '=', params.name);
        return readPage(versions, query, { by: { version: 'integer' }, descending: true }, (row) =>
          openSummary(key, row),
        );
      },

      async pullAccountSkill({ caller, params, query, headers }) {
        const row = await requireAccountVersion(db, caller.id, params.name, query.version);
        headers.set('content-disposition', `attachment; filename="${row.name}.tar.gz"`);
        return openArchive(await keyOf(caller.id), row, await readBlob(db, row.blobId));
      },

      deleteAccountSkill: async ({ caller, actor, params: { name } }) => {
        const key = await keyOf(caller.id);
        return underLock(database, `account/${caller.id}`, async (tx) => {
          await requireAccountVersion(tx, caller.id, name);
          const blobIds = versionsOf(tx, caller.id).clearSelect().select('blobId').where('name', '=', name);
          await tx.deleteFrom('blobs').where('id', 'in', blobIds).execute();
          await tx.deleteFrom('accountSkills').where('userId', '=', caller.id).where('name', '=', name).execute();
          await recordAudit(tx, actor, { action: 'account.delete', target: aliasOf(key, name) });
        });
      },

      exportAccountSkills: async ({ caller }) => exportSkills(services, caller.id),
    },
  };
}
