import { groupBy } from '../../text/order.ts';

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

/** What a picker shows and what has been chosen in it, apart from keys and drawing. Choices keep their order. */
export class PickList {
  readonly choices: readonly Choice[];
  readonly chosen: Set<Choice>;
  search = '';
  shown: readonly Choice[] = [];
  rows: PickRow[] = [];
  focus = 0;

  constructor(choices: readonly Choice[]) {
    this.choices = choices;
    this.chosen = new Set(choices.filter(({ chosen }) => chosen));
    this.find('');
  }

  /** Hints count only if no label matches, or `pdf` would first offer a skill that merely mentions it. */
  find(search: string): void {
    const has = (text = '') => text.toLowerCase().includes(search.toLowerCase());
    const named = this.choices.filter(({ label, group }) => has(label) || has(group));
    const groups = groupBy(named.length > 0 ? named : this.choices.filter(({ hint }) => has(hint)), (c) => c.group);
    this.search = search;
    this.shown = [...groups.values()].flat();
    this.rows = [...groups].flatMap(([heading, choices]) => [
      ...(heading ? [{ heading, choices }] : []),
      ...choices.map((choice) => ({ choices: [choice] })),
    ]);
    if (this.shown.length > 1) this.rows.unshift({ heading: search ? 'All matches' : 'All', choices: [...this.shown] });
    const best =
      this.shown.find(({ label }) => label.toLowerCase() === search.toLowerCase()) ??
      this.shown.find(({ label }) => has(label)) ??
      this.shown[0];
    this.focus = Math.max(
      this.rows.findIndex(({ heading, choices }) => !heading && choices[0] === best),
      0,
    );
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
