import { groupBy } from '../../text/order.ts';
import { searcherOf } from '../../text/search/searcher.ts';

/** One thing that can be chosen. Its texts must have been through `oneLine`. */
export interface Choice {
  label: string;
  hint?: string;
  group?: string;
  chosen?: boolean;
}

/** A line of the list: one choice, or a group's heading, which stands for those of its choices that are shown. */
export interface PickRow {
  heading?: string;
  choices: Choice[];
}

/** What a picker shows and what has been chosen in it, apart from keys and drawing. */
export class PickList {
  readonly choices: readonly Choice[];
  readonly chosen: Set<Choice>;
  search = '';
  shown: readonly Choice[] = [];
  rows: PickRow[] = [];
  focus = 0;
  #searcher: ReturnType<typeof searcherOf<Choice>> | undefined;

  constructor(choices: readonly Choice[]) {
    this.choices = choices;
    this.chosen = new Set(choices.filter(({ chosen }) => chosen));
    this.find('');
  }

  find(search: string): void {
    const matches = search.trim() ? this.#matches(search) : this.choices;
    const groups = groupBy(matches, ({ group }) => group);
    this.search = search;
    this.shown = [...groups.values()].flat();
    this.rows = [...groups].flatMap(([heading, choices]) => [
      ...(heading ? [{ heading, choices }] : []),
      ...choices.map((choice) => ({ choices: [choice] })),
    ]);
    if (this.shown.length > 1) this.rows.unshift({ heading: search ? 'All matches' : 'All', choices: [...this.shown] });
    const best = matches.find(({ label }) => label.toLowerCase() === search.toLowerCase()) ?? matches[0];
    this.focus = Math.max(
      this.rows.findIndex(({ heading, choices }) => !heading && choices[0] === best),
      0,
    );
  }

  /** Best first. Where labels hold the text as typed, only those count: "All matches" should be what was meant. */
  #matches(search: string): Choice[] {
    this.#searcher ??= searcherOf(this.choices, ({ label, hint = '' }) => ({ name: label, description: hint }));
    const ranked = this.#searcher(search).map(({ item }) => item);
    const has = (text = '') => text.toLowerCase().includes(search.toLowerCase());
    const named = [...new Set([...ranked, ...this.choices])].filter(({ label, group }) => has(label) || has(group));
    return named.length > 0 ? named : ranked;
  }

  move(by: number): void {
    this.focus = Math.max(Math.min(this.focus + by, this.rows.length - 1), 0);
  }

  get focused(): Choice[] {
    return this.rows[this.focus]?.choices ?? [];
  }

  /** Chooses them all or, if all are chosen already, none. */
  toggle(choices: readonly Choice[]): void {
    const areChosen = choices.every((choice) => this.chosen.has(choice));
    for (const choice of choices) this.chosen[areChosen ? 'delete' : 'add'](choice);
  }
}
