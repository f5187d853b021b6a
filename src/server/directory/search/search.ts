import { join } from 'node:path';
import { setImmediate as otherWork } from 'node:timers/promises';
import type { TeamListing } from '../../../protocol/directory.ts';
import type { Page, Paging } from '../../../protocol/paging.ts';
import type { Queries } from '../../database/database.ts';
import { nextOffset, offsetOf } from '../../database/read-page.ts';
import type { Services } from '../../feature.ts';
import { listingsOf } from '../listings.ts';
import { IndexFile } from './index-file.ts';
import { SkillIndex } from './skill-index.ts';

const batch = 500;

/**
 * Search has an index of its own in the data folder, so that it is the same and as quick on both databases. Each search
 * first reads the skills that have changed since the last, so it is never behind, whichever replica made the change.
 */
export class Search {
  readonly #db: Queries;
  readonly #file: IndexFile;
  readonly #index: SkillIndex;
  #isChecked = false;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor({ db, folder }: Pick<Services, 'db' | 'folder'>) {
    this.#db = db;
    this.#file = new IndexFile(join(folder, 'search-index'));
    this.#index = new SkillIndex(this.#file);
  }

  async find(query: string, paging: Paging): Promise<Page<TeamListing> & { total: number }> {
    const start = offsetOf(paging);
    const { ids, total } = await this.#inTurn(async () => {
      if (!this.#isChecked) await this.#emptyIfOutdated();
      await this.#catchUp();
      return this.#index.search(query, start, paging.limit);
    });
    const items = await listingsOf(
      this.#db,
      ids.map((id) => ({ id })),
    );
    return { items, next: nextOffset(paging, total > start + ids.length), total };
  }

  /** Reads what has changed, so that no search has to. */
  keepWarm(signal: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      await this.#emptyIfOutdated();
      await this.#catchUp(signal);
    });
  }

  forgetPurged(): Promise<void> {
    return this.#inTurn(() => this.#emptyIfOutdated());
  }

  #inTurn<T>(step: () => Promise<T>): Promise<T> {
    const attempt = () =>
      step().catch((error: unknown) => {
        if (!this.#file.discardIfDamaged(error)) throw error;
        this.#isChecked = false;
        return step();
      });
    const turn = this.#lastTurn.then(attempt, attempt);
    this.#lastTurn = turn;
    return turn;
  }

  /** An index keeps the words of descriptions that it no longer finds, so after a purge it is built afresh. */
  async #emptyIfOutdated(): Promise<void> {
    const { purge, change, revision } = this.#index.state;
    const { id } = await this.#db
      .selectFrom('audit')
      .select(({ fn }) => fn.max<number | null>('id').as('id'))
      .where('action', 'in', ['directory.purge', 'directory.reinstate'])
      .executeTakeFirstOrThrow();
    const known = change && (await this.#changes().where('id', '=', change.id).executeTakeFirst());
    if ((id ?? 0) !== purge || (revision > 0 && known?.at !== change?.at)) {
      this.#file.empty();
      this.#index.update(0, [], { revision: 0, purge: id ?? 0 });
    }
    this.#isChecked = true;
  }

  async #catchUp(signal?: AbortSignal): Promise<void> {
    while ((await this.#readChanges()) === batch && !signal?.aborted) await otherWork();
  }

  async #readChanges(): Promise<number> {
    const { revision, purge } = this.#index.state;
    const rows = await this.#db
      .selectFrom('skills')
      .leftJoin('skillVersions as v', (on) =>
        on.onRef('v.name', '=', 'skills.name').onRef('v.version', '=', 'skills.currentVersion'),
      )
      .select(['skills.id', 'skills.name', 'revision', 'listed', 'installs', 'v.version', 'v.description'])
      .where('revision', '>', revision)
      .orderBy('revision')
      .limit(batch)
      .execute();
    if (rows.length === 0) return 0;
    const change = await this.#changes().orderBy('id', 'desc').limit(1).executeTakeFirst();
    const skills = rows.map(({ listed, version, description, ...row }) => ({
      ...row,
      version: listed * (version ?? 0),
      description: description ?? '',
    }));
    this.#index.update(revision, skills, { revision: rows.at(-1)!.revision, change, purge });
    return rows.length;
  }

  #changes() {
    return this.#db.selectFrom('audit').select(['id', 'at']).where('subject', '=', 'directory');
  }
}
