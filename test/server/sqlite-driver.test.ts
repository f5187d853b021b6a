import { join } from 'node:path';
import { Kysely, sql, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { SqliteDriver } from '../../src/server/database/sqlite-driver.ts';
import { createMachine } from '../support/machine.ts';

test('after writes gave up waiting for another process, later ones are still committed', async () => {
  const machine = createMachine();
  const path = join(machine.root, 'test.db');
  const db = new Kysely({
    dialect: {
      createDriver: () => new SqliteDriver(path, 10),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (each) => new SqliteIntrospector(each),
    },
  });
  await sql`create table notes (text)`.execute(db);
  const other = new Libsql(path);
  onTestFinished(async () => {
    other.close();
    await db.destroy();
    machine.dispose();
  });
  const note = (text) => sql`insert into notes values (${text})`;

  other.exec('begin immediate');
  await expect(db.transaction().execute((tx) => note('refused').execute(tx))).rejects.toThrow('locked');
  await expect(sql`delete from notes`.execute(db)).rejects.toThrow('locked');
  other.exec('commit');

  await note('alone').execute(db);
  expect(other.prepare('select text from notes').all()).toEqual([{ text: 'alone' }]);
  await db.transaction().execute((tx) => note('in a transaction').execute(tx));
  expect(other.prepare('select text from notes').all()).toHaveLength(2);
});
