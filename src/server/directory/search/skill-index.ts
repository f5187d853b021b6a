import { rank } from '../../../text/search/rank.ts';
import { readQuery, type Query, type Reading, type IndexedTerms } from '../../../text/search/read-query.ts';
import { searchTermsOf, type Searchable, type Terms } from '../../../text/search/terms.ts';
import type { IndexFile } from './index-file.ts';

/** A skill as it is now. Version 0 means that search does not show it. */
export interface IndexedSkill extends Searchable {
  id: number;
  version: number;
  installs: number;
}

/** How much of the directory's history the index has read. */
export interface IndexProgress {
  revision: number;
  /** The newest change in the audit log by then. A database that lacks it is another one, or was restored. */
  change?: { id: number; at: string };
  /** The audit entry of the newest purge whose words the index is without. */
  purge: number;
}

interface State extends IndexProgress, Pick<IndexedTerms, 'items' | 'descriptionTerms'> {}

type StoredSkill = [id: number, version: number, name: string, description: string];

/** So many skills are ranked for one search. Where no more than this match, all of them are. */
const mostRanked = 600;

const split = (terms: string) => (terms ? terms.split(' ') : []);

/** SQLite's full-text search finds the skills that may match, and the ranking that clients also use orders them. */
export class SkillIndex {
  readonly #file: IndexFile;

  constructor(file: IndexFile) {
    this.#file = file;
  }

  get state(): State {
    const saved = this.#file.value<string>('select json from state');
    return saved ? (JSON.parse(saved) as State) : { revision: 0, purge: 0, items: 0, descriptionTerms: 0 };
  }

  /** Takes in the changes that follow `after`, unless another replica has done so meanwhile. */
  update(after: number, skills: IndexedSkill[], progress: IndexProgress): void {
    const file = this.#file;
    file.write(() => {
      const state = { ...this.state };
      if (state.revision !== after) return;
      const stored = new Map(this.#read(skills.map(({ id }) => id)).map((row) => [row[0], row]));
      const holders = new Map<string, number>();
      const count = ({ name, description }: Terms, by: 1 | -1) => {
        for (const term of new Set([...name, ...description])) holders.set(term, (holders.get(term) ?? 0) + by);
        state.items += by;
        state.descriptionTerms += by * description.length;
      };
      for (const skill of skills) {
        const { id, version, installs } = skill;
        const old = stored.get(id);
        if (old?.[1] === version) {
          file.run('update skills set installs = ? where id = ?', installs, id);
          continue;
        }
        if (old) {
          const [, , name, description] = old;
          file.run(
            `insert into postings (postings, rowid, name, description) values ('delete', ?, ?, ?)`,
            id,
            name,
            description,
          );
          file.run('delete from skills where id = ?', id);
          count({ name: split(name), description: split(description) }, -1);
        }
        if (version === 0) continue;
        const terms = searchTermsOf(skill);
        const texts = [terms.name.join(' '), terms.description.join(' ')];
        file.run('insert into skills values (?, ?, ?, ?, ?)', id, version, installs, ...texts);
        file.run('insert into postings (rowid, name, description) values (?, ?, ?)', id, ...texts);
        count(terms, 1);
      }
      file.run(
        `insert into terms select key, value from json_each(?) where value != 0
          on conflict do update set holders = holders + excluded.holders`,
        JSON.stringify(Object.fromEntries(holders)),
      );
      file.run('replace into state (rowid, json) values (1, ?)', JSON.stringify({ ...state, ...progress }));
    });
  }

  /** The ids of one page of hits. With no words, every skill is one, and the most installed come first. */
  search(text: string, start: number, limit: number): { ids: number[]; total: number } {
    if (!text.trim()) {
      const ids = this.#ids('select id from skills order by installs desc, id limit ? offset ?', limit, start);
      return { ids, total: this.state.items };
    }
    const query = readQuery(text, this.#vocabulary());
    const hits = rank(
      query,
      this.#read(this.#shortlist(query)).map(([id, , name, description]): [number, Terms] => [
        id,
        { name: split(name), description: split(description) },
      ]),
    );
    return { ids: hits.slice(start, start + limit).map(({ item }) => item), total: hits.length };
  }

  /** Asks for the likeliest skills first, and ever more loosely, until there are enough to rank. */
  #shortlist({ words }: Query): number[] {
    const anyOf = (readings: Reading[]) => `(${readings.map(({ term }) => `"${term}"`).join(' OR ')})`;
    const worthOf = (readings: Reading[]) => Math.max(...readings.map(({ worth }) => worth));
    const rarestFirst = words.toSorted((a, b) => worthOf(b) - worthOf(a));
    const searches = [];
    if (words.flat().reduce((sum, { holders }) => sum + holders, 0) > mostRanked) {
      const exact = words.flat().filter(({ isExact }) => isExact);
      if (exact.length > 0) searches.push(`name: (${exact.map((reading) => anyOf([reading])).join(' AND ')})`);
      const [rarest, ...others] = rarestFirst.slice(0, 6).map(anyOf);
      searches.push(`name: (${[rarest, ...others].join(' AND ')})`);
      if (others.length > 0) searches.push([rarest, ...others].join(' AND '), `${rarest} AND (${others.join(' OR ')})`);
      if (others.length > 1) searches.push(`${others[0]} AND (${others.slice(1).join(' OR ')})`);
      searches.push(`name: ${rarest}`);
    }
    const ids = new Set<number>();
    for (const search of [...searches, ...rarestFirst.map(anyOf)]) {
      for (const id of this.#ids(
        'select rowid as id from postings where postings match ? limit ?',
        search,
        mostRanked,
      )) {
        if (ids.add(id).size === mostRanked) return [...ids];
      }
    }
    return [...ids];
  }

  #ids(select: string, ...values: unknown[]): number[] {
    return JSON.parse(this.#file.value<string>(`select json_group_array(id) from (${select})`, ...values)!) as number[];
  }

  /** The most installed first, which is the order that equal hits keep. */
  #read(ids: number[]): StoredSkill[] {
    const rows = this.#file.value<string>(
      `select json_group_array(json_array(id, version, name, description))
        from (select * from skills where id in (select value from json_each(?)) order by +installs desc, id)`,
      JSON.stringify(ids),
    );
    return JSON.parse(rows!) as StoredSkill[];
  }

  #vocabulary(): IndexedTerms {
    const file = this.#file;
    return {
      ...this.state,
      holders: (term) => file.value<number>('select holders from terms where term = ?', term) ?? 0,
      startingWith(start, shortest, longest) {
        const terms = file.value<string>(
          `select json_group_array(json_array(term, holders)) from terms
            where term >= ? and term < ? and length(term) between ? and ? and holders > 0`,
          start,
          `${start}\u{10ffff}`,
          shortest,
          longest,
        );
        return JSON.parse(terms!) as [string, number][];
      },
    };
  }
}
