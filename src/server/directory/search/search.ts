import { setImmediate as otherWork } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Listing } from '../../../protocol/directory.ts';
import type { Page, Paging } from '../../../protocol/paging.ts';
import type { Queries } from '../../database/database.ts';
import { nextOffset, offsetOf } from '../../database/read-page.ts';
import { Numbers } from './numbers.ts';
import { listingsOf } from '../listings.ts';
import { WordIndex } from './word-index.ts';

const batch = 250;

/** A stored description holds no tab or line break. The version is 0 for a skill that search does not show. */
const skillLine = sql<string>`skills.id || '\t' || (coalesce(v.version, 0) * listed) || '\t' || installs || '\t' || skills.name
  || '\t' || coalesce(v.description, '')`;

/**
 * Search ranks in memory, so that it is the same and as quick on both databases. Each search first reads the skills
 * that have changed since the last, so it is never behind, whichever replica made the change.
 */
export class Search {
  readonly #db: Queries;
  readonly #index = new WordIndex();
  /** The version whose words the index holds, by skill. */
  readonly #versions = new Numbers();
  #revision = 0;
  #reading = Promise.resolve();

  constructor(db: Queries) {
    this.#db = db;
  }

  async find(query: string, paging: Paging): Promise<Page<Listing> & { total: number }> {
    const start = offsetOf(paging);
    await this.catchUp();
    const { ids, total } = this.#index.search(query, start + paging.limit);
    const items = await listingsOf(
      this.#db,
      ids.slice(start).map((id) => ({ id })),
    );
    return { items, next: nextOffset(paging, total > ids.length), total };
  }

  catchUp(signal?: AbortSignal): Promise<void> {
    const read = async () => {
      while ((await this.#readChanges()) === batch && !signal?.aborted) await otherWork();
    };
    return (this.#reading = this.#reading.then(read, read));
  }

  async #readChanges(): Promise<number> {
    const changed = this.#db
      .selectFrom('skills')
      .leftJoin('skillVersions as v', (join) =>
        join.onRef('v.name', '=', 'skills.name').onRef('v.version', '=', 'skills.currentVersion'),
      )
      .select(['revision', skillLine.as('line')])
      .where('revision', '>', this.#revision)
      .orderBy('revision')
      .limit(batch);
    // The drivers hand over one text several times faster than they do its rows.
    const { text, revision } = await this.#db
      .selectFrom(changed.as('changed'))
      .select(({ fn }) => [sql<string | null>`string_agg(line, '\n')`.as('text'), fn.max('revision').as('revision')])
      .executeTakeFirstOrThrow();
    if (text === null) return 0;
    const lines = text.split('\n');
    for (const line of lines) this.#take(line);
    this.#revision = revision;
    return lines.length;
  }

  #take(line: string): void {
    const fields = line.split('\t');
    const [id, version, installs] = [Number(fields[0]), Number(fields[1]), Number(fields[2])];
    if (version === 0) this.#index.delete(id);
    else if (this.#versions.get(id) === version) this.#index.setInstalls(id, installs);
    else this.#index.set({ id, installs, name: fields[3]!, description: fields[4]! });
    this.#versions.set(id, version);
  }
}
