import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { recordAudit, theServer } from '../../src/server/audit/record.ts';
import { now } from '../../src/server/clock.ts';
import { IndexFile } from '../../src/server/directory/search/index-file.ts';
import { Search } from '../../src/server/directory/search/search.ts';
import { SkillIndex } from '../../src/server/directory/search/skill-index.ts';
import { addMember } from '../../src/server/members/members.ts';
import { openStore } from '../../src/server/store.ts';
import { createContext } from '../../src/settings/context.ts';
import { searcherOf } from '../../src/text/search/searcher.ts';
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
  const start = () => new Search({ db, folder });
  return {
    db,
    start,
    file: join(folder, 'search-index'),
    hits: async (q) => (await start().find(q, { limit: 5 })).total,
  };
}

const parts = ['', '-wal', '-shm'];

test('a start goes on from the saved index, unless that is damaged or of another database', async () => {
  const { db, start, file, hits } = await directory('apple', 500);
  await start().keepWarm(new AbortController().signal);

  // With no new revision, only an index that is built afresh can know of this.
  await db.updateTable('skillVersions').set({ description: 'banana' }).execute();
  expect([await hits('apple'), await hits('banana'), await hits('499')]).toEqual([500, 0, 1]);

  await db.updateTable('skills').set({ listed: 0, revision: 501 }).where('name', '=', 'skill-1').execute();
  await db.updateTable('skillVersions').set({ version: 2 }).where('name', '=', 'skill-2').execute();
  await db.updateTable('skills').set({ currentVersion: 2, revision: 502 }).where('name', '=', 'skill-2').execute();
  expect([await hits('apple'), await hits('banana')]).toEqual([498, 1]);

  const other = await directory('cherry', 500);
  for (const part of parts) cpSync(file + part, other.file + part);
  expect([await other.hits('apple'), await other.hits('cherry')]).toEqual([0, 500]);

  for (const damaged of ['no database, but longer than the header of one'.repeat(9), '']) {
    for (const part of parts) rmSync(file + part, { force: true });
    writeFileSync(file, damaged);
    expect([await hits('apple'), await hits('banana')]).toEqual([0, 499]);
  }
});

function emptyIndex() {
  const machine = createMachine();
  onTestFinished(() => machine.dispose());
  const file = new IndexFile(join(machine.root, 'index'));
  const index = new SkillIndex(file);
  const take = (skills) => index.update(index.state.revision, skills, { revision: index.state.revision + 1, purge: 0 });
  return { file, index, take };
}

test('after any changes, the index ranks as MCP and the picker do', () => {
  const { file, index, take } = emptyIndex();
  const word = fc.oneof(
    fc.stringMatching(/^[abe]{1,6}$/),
    fc.string({ unit: 'grapheme', maxLength: 3 }),
    fc.constantFrom('文档', '"', 'OR', '__proto__'),
  );
  const text = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
  const skill = fc.record({
    id: fc.integer({ min: 1, max: 30 }),
    name: text,
    description: text,
    isShown: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(skill, { maxLength: 60, size: 'max' }), text, (changes, query) => {
      fc.pre(query.trim() !== '');
      file.empty();
      changes.forEach((change, at) => take([{ ...change, installs: 0, version: change.isShown ? at + 1 : 0 }]));
      const latest = [...new Map(changes.map((change) => [change.id, change])).values()];
      const shown = latest.filter(({ isShown }) => isShown).sort((a, b) => a.id - b.id);
      const ids = searcherOf(shown, (each) => each)(query).map(({ item }) => item.id);
      expect(index.search(query, 0, 100)).toEqual({ ids, total: ids.length });
    }),
    { numRuns: 40 },
  );
});

test('among more matches than are ranked, the skill that has all the words, or the name, is still first', () => {
  const { index, take } = emptyIndex();
  const skills = Array.from({ length: 3000 }, (_, at) => ({
    name: `n${at}`,
    description: at % 2 ? 'apple' : 'banana',
  }));
  skills.push({ name: 'both', description: 'apple banana' }, { name: 'apple', description: 'fruit' });
  take(skills.map((skill, at) => ({ ...skill, id: at + 1, version: 1, installs: at % 7 })));
  expect(index.search('bananas and apples', 0, 1).ids).toEqual([3001]);
  expect(index.search('apple', 0, 1).ids).toEqual([3002]);
  expect(index.search('', 1, 2)).toEqual({ ids: [14, 21], total: 3002 });
});
