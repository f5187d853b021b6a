import { setImmediate as otherWork } from 'node:timers/promises';
import type { Listing } from '../../protocol/directory.ts';
import type { Page, Paging } from '../../protocol/paging.ts';
import type { Queries } from '../database/database.ts';
import { nextOffset, offsetOf } from '../database/read-page.ts';
import { listingsOf } from './queries.ts';
import { WordIndex } from './word-index.ts';

const batch = 1000;

/**
 * Search ranks in memory, so that it is the same and as quick on both databases. Each search first reads the skills
 * that have changed since the last, so it is never behind, whichever replica made the change.
 */
export class Search {
  readonly #db: Queries;
  readonly #index = new WordIndex();
  /** The version whose words the index holds, by skill. */
  readonly #versions = new Map<number, number>();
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
    const changed = await this.#db
      .selectFrom('skills')
      .leftJoin('skillVersions as v', (join) =>
        join.onRef('v.name', '=', 'skills.name').onRef('v.version', '=', 'skills.currentVersion'),
      )
      .select(['skills.id', 'skills.name', 'v.description', 'v.version', 'listed', 'installs', 'revision'])
      .where('revision', '>', this.#revision)
      .orderBy('revision')
      .limit(batch)
      .execute();
    for (const { id, name, description, version, listed, installs, revision } of changed) {
      if (!listed) this.#index.delete(id);
      else if (this.#versions.get(id) === version) this.#index.setInstalls(id, installs);
      else this.#index.set({ id, name, description: description!, installs });
      this.#versions.set(id, listed ? version! : 0);
      this.#revision = revision;
    }
    return changed.length;
  }
}
