import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { recordAudit, theServer } from '../../src/server/audit/record.ts';
import { Background } from '../../src/server/background.ts';
import { now } from '../../src/server/clock.ts';
import { Search } from '../../src/server/directory/search/search.ts';
import { createLog } from '../../src/server/log.ts';
import { addMember } from '../../src/server/members/members.ts';
import { openStore } from '../../src/server/store.ts';
import { createContext } from '../../src/settings/context.ts';
import { createMachine } from '../support/machine.ts';

/** A directory of `count` skills that are all described as `word`. */
async function directory(word, count) {
  const machine = createMachine();
  const store = await openStore(createContext({ env: machine.env }), { data: join(machine.root, 'server') });
  onTestFinished(() => store.db.destroy().then(() => machine.dispose()));
  const { db, folder } = store;
  await db.transaction().execute(async (tx) => {
    const { id } = await addMember(tx, { email: 'ada@example.invalid', role: 'admin' });
    const skill = { ownerId: id, currentVersion: 1, listed: 1, installs: 0, updatedAt: now() } as const;
    const scan = { digest: '', blobId: '', archiveDigest: '', verdict: 'pass', findings: '{}', scanner: '' } as const;
    const version = {
      ...scan,
      version: 1,
      status: 'approved',
      fileCount: 1,
      size: 1,
      submittedBy: id,
      submittedAt: now(),
    } as const;
    for (let start = 0; start < count; start += 500) {
      const names = Array.from({ length: 500 }, (_, at) => `skill-${start + at}`);
      await tx
        .insertInto('skills')
        .values(names.map((name, at) => ({ ...skill, name, revision: start + at + 1 })))
        .execute();
      await tx
        .insertInto('skillVersions')
        .values(names.map((name) => ({ ...version, name, description: word })))
        .execute();
    }
    await recordAudit(tx, theServer, { action: 'directory.approve', target: word });
  });
  const start = () => new Search({ db, folder, background: new Background(createLog()) });
  return {
    db,
    start,
    file: join(folder, 'search-index'),
    hits: async (q) => (await start().find(q, { limit: 5 })).total,
  };
}

test('a start goes on from the saved index, unless that is damaged or of another database', async () => {
  const { db, start, file, hits } = await directory('apple', 10_000);
  await start().keepWarm(new AbortController().signal);
  const saved = readFileSync(file);

  // With no new revision, only an index that is built afresh can know of this.
  await db.updateTable('skillVersions').set({ description: 'banana' }).execute();
  expect([await hits('apple'), await hits('banana'), await hits('skill 9999')]).toEqual([10_000, 0, 1]);

  await db.updateTable('skills').set({ listed: 0, revision: 10_001 }).where('name', '=', 'skill-1').execute();
  await db.updateTable('skillVersions').set({ version: 2 }).where('name', '=', 'skill-2').execute();
  await db.updateTable('skills').set({ currentVersion: 2, revision: 10_002 }).where('name', '=', 'skill-2').execute();
  expect([await hits('apple'), await hits('banana')]).toEqual([9998, 1]);

  for (const damaged of [saved.subarray(0, -1), Buffer.of()]) {
    writeFileSync(file, damaged);
    expect([await hits('apple'), await hits('banana')]).toEqual([0, 9999]);
  }

  const other = await directory('cherry', 500);
  writeFileSync(other.file, saved);
  expect([await other.hits('apple'), await other.hits('cherry')]).toEqual([0, 500]);
});
