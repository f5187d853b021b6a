import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as otherWork } from 'node:timers/promises';
import { sql } from 'kysely';
import type { TeamListing } from '../../../protocol/directory.ts';
import type { Page, Paging } from '../../../protocol/paging.ts';
import type { Queries } from '../../database/database.ts';
import { nextOffset, offsetOf } from '../../database/read-page.ts';
import type { Services } from '../../feature.ts';
import { listingsOf } from '../listings.ts';
import { Numbers } from './numbers.ts';
import { loadIndex, saveIndex } from './saved-index.ts';
import { WordIndex } from './word-index.ts';

const batch = 250;
/** Fewer changes than this are read again in about a tenth of a second. */
const changesWorthSaving = 10_000;

interface Saved {
  index: ReturnType<WordIndex['save']>;
  versions: Int32Array;
  revision: number;
  lastPurge?: number;
}

/** A stored description holds no tab or line break. The version is 0 for a skill that search does not show. */
const skillLine = sql<string>`skills.id || '\t' || (coalesce(v.version, 0) * listed) || '\t' || installs || '\t' || skills.name
  || '\t' || coalesce(v.description, '')`;

/**
 * Search ranks in memory, so that it is the same and as quick on both databases. Each search first reads the skills
 * that have changed since the last, so it is never behind, whichever replica made the change.
 * The index of a large directory is also kept in the data folder, so that a start reads only what has changed since.
 */
export class Search {
  readonly #db: Queries;
  readonly #file: string;
  #index = new WordIndex();
  /** The version whose words the index holds, by skill. */
  #versions = new Numbers();
  #revision = 0;
  #unsavedChanges = 0;
  /** The audit entry of the newest purge whose words the index is known to be without. */
  #lastPurge = 0;
  #lastTurn: Promise<unknown>;

  constructor({ db, folder, background }: Pick<Services, 'db' | 'folder' | 'background'>) {
    this.#db = db;
    this.#file = join(folder, 'search-index');
    this.#lastTurn = background.run('loading the search index', this.#load());
  }

  async find(query: string, paging: Paging): Promise<Page<TeamListing> & { total: number }> {
    const start = offsetOf(paging);
    await this.#inTurn(() => this.#catchUp());
    const { ids, total } = this.#index.search(query, start + paging.limit);
    const items = await listingsOf(
      this.#db,
      ids.slice(start).map((id) => ({ id })),
    );
    return { items, next: nextOffset(paging, total > ids.length), total };
  }

  /** Reads what has changed so that no search has to, and saves the index once enough has. */
  keepWarm(signal: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      await this.#dropIfPurged();
      await this.#catchUp(signal);
      if (this.#unsavedChanges < changesWorthSaving || signal.aborted) return;
      this.#unsavedChanges = 0;
      const saved: Saved = {
        index: this.#index.save(),
        versions: this.#versions.save(),
        revision: this.#revision,
        lastPurge: this.#lastPurge,
      };
      await saveIndex(this.#db, this.#file, saved);
    });
  }

  forgetPurged(): Promise<void> {
    return this.#inTurn(() => this.#dropIfPurged());
  }

  /** An index keeps the words of descriptions that it no longer finds, so after a purge it is built afresh. */
  async #dropIfPurged(): Promise<void> {
    const { id } = await this.#db
      .selectFrom('audit')
      .select(({ fn }) => fn.max<number | null>('id').as('id'))
      .where('action', 'in', ['directory.purge', 'directory.reinstate'])
      .executeTakeFirstOrThrow();
    if (id === null || id === this.#lastPurge) return;
    await rm(this.#file, { force: true });
    [this.#index, this.#versions, this.#revision, this.#lastPurge] = [new WordIndex(), new Numbers(), 0, id];
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    return (this.#lastTurn = this.#lastTurn.then(step, step));
  }

  async #load(): Promise<void> {
    const saved = await loadIndex<Saved>(this.#db, this.#file);
    if (!saved) return;
    this.#index = new WordIndex(saved.index);
    this.#versions = new Numbers(saved.versions);
    this.#revision = saved.revision;
    this.#lastPurge = saved.lastPurge ?? 0;
  }

  async #catchUp(signal?: AbortSignal): Promise<void> {
    while ((await this.#readChanges()) === batch && !signal?.aborted) await otherWork();
  }

  async #readChanges(): Promise<number> {
    const changed = this.#db
      .selectFrom('skills')
      .leftJoin('skillVersions as v', (on) =>
        on.onRef('v.name', '=', 'skills.name').onRef('v.version', '=', 'skills.currentVersion'),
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
    this.#unsavedChanges += lines.length;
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
