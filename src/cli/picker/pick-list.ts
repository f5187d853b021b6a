import { groupBy } from '../../text/order.ts';
import { searcherOf } from '../../text/search/searcher.ts';

/** One thing that can be chosen. Its texts must have been through `oneLine`. */
export interface Choice {
  label: string;
  hint?: string;
  group?: string;
  chosen?: boolean;
  /** "All" leaves it out, since choosing it costs more than the others do. */
  isExtra?: boolean;
}

/** A line of the list: one choice, or a heading, which stands for the choices below it. */
export interface PickRow {
  heading?: string;
  choices: Choice[];
  /** Set for a group's heading: whether its choices are hidden. */
  isFolded?: boolean;
}

/** A list with this many groups and choices starts folded, so that its first screen shows all that there is. */
const foldsFrom = { groups: 5, choices: 40 };

/** What a picker shows and what has been chosen in it, apart from keys and drawing. */
export class PickList {
  readonly choices: readonly Choice[];
  readonly chosen: Set<Choice>;
  search = '';
  /** What "All" stands for. */
  shown: Choice[] = [];
  rows: PickRow[] = [];
  focus = 0;
  readonly #folded: Set<string | undefined>;
  #searcher: ReturnType<typeof searcherOf<Choice>> | undefined;

  constructor(choices: readonly Choice[]) {
    this.choices = choices;
    this.chosen = new Set(choices.filter(({ chosen }) => chosen));
    const groups = new Set(choices.map(({ group }) => group));
    this.#folded = groups.size >= foldsFrom.groups && choices.length >= foldsFrom.choices ? groups : new Set();
    this.find('');
  }

  find(search: string): void {
    this.search = search;
    const [matches, mentions] = search ? this.#matches(search) : [this.choices, []];
    const usual = matches.filter(({ isExtra }) => !isExtra);
    this.shown = usual.length > 0 ? usual : [...matches];
    // Matches are in the order of their fit, which headings would break up.
    const groups = groupBy(matches, ({ group, isExtra }) => (search && !isExtra ? '' : group));
    this.rows = [
      ...(this.shown.length > 1 ? [{ heading: search ? 'All matches' : 'All', choices: this.shown }] : []),
      ...[...groups].flatMap(([heading, choices]) => this.#rowsOf(heading, choices)),
      ...(mentions.length > 0 ? this.#rowsOf('Mentioned in the description', mentions) : []),
    ];
    this.focus = Math.max(
      this.rows.findIndex(({ heading, isFolded }) => !heading || isFolded),
      0,
    );
  }

  #rowsOf(heading: string | undefined, choices: Choice[]): PickRow[] {
    const isFolded = this.search ? undefined : this.#folded.has(heading);
    const rows = choices.map((choice) => ({ choices: [choice] }));
    return heading ? [{ heading, choices, isFolded }, ...(isFolded ? [] : rows)] : rows;
  }

  /** Best first. Where labels hold the text as typed, the rest only mention it: "All matches" should be what was meant. */
  #matches(search: string): [matches: Choice[], mentions: Choice[]] {
    this.#searcher ??= searcherOf(this.choices, ({ label, hint = '' }) => ({ name: label, description: hint }));
    const ranked = this.#searcher(search).map(({ item }) => item);
    const typed = search.toLowerCase();
    const has = (text = '') => text.toLowerCase().includes(typed);
    const lateness = ({ label, isExtra }: Choice) =>
      label.toLowerCase() === typed ? 0 : isExtra ? 3 : has(label) ? 1 : 2;
    const named = [...new Set([...ranked, ...this.choices])]
      .filter(({ label, group, isExtra }) => has(label) || (!isExtra && has(group)))
      .sort((a, b) => lateness(a) - lateness(b));
    if (named.length > 0) return [named, ranked.filter((choice) => !choice.isExtra && !named.includes(choice))];
    return [ranked.sort((a, b) => lateness(a) - lateness(b)), []];
  }

  move(by: number): void {
    this.focus = Math.max(Math.min(this.focus + by, this.rows.length - 1), 0);
  }

  get focused(): Choice[] {
    return this.rows[this.focus]?.choices ?? [];
  }

  /** Opens or folds the group whose heading is in focus, and tells whether there is one. */
  toggleFold(): boolean {
    const { focus } = this;
    const { heading, isFolded } = this.rows[focus] ?? {};
    if (isFolded === undefined) return false;
    this.#folded[isFolded ? 'delete' : 'add'](heading);
    this.find('');
    this.focus = focus;
    return true;
  }

  /** Chooses them all or, if all are chosen already, none. */
  toggle(choices: readonly Choice[]): void {
    const areChosen = choices.every((choice) => this.chosen.has(choice));
    for (const choice of choices) this.chosen[areChosen ? 'delete' : 'add'](choice);
  }
}
