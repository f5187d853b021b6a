import { describeConflict } from '../install/apply.ts';
import type { Prompter } from '../install/consent.ts';
import type { Context } from '../settings/context.ts';
import { oneLine } from '../text/printable.ts';
import { count, listSome } from '../text/wording.ts';
import { ask, confirm } from './terminal/ask.ts';
import { screenWidth } from './terminal/table.ts';

/** Asks the person at the terminal. `verb` is what an approval leads to. */
export function terminalPrompter(context: Context, verb: string): Prompter {
  return {
    confirm,

    chooseSkills: (offers) =>
      pick('Choose skills', offers, ({ name, description, path, deep }) => ({
        label: oneLine(name, 50),
        hint: oneLine(
          deep || offers.some((other) => other.name === name && other.path !== path)
            ? `${path}: ${description}`
            : description,
          screenWidth() - name.length - 14,
        ),
      })),

    chooseAgents: (agents, detected) => {
      const chosen = detected.length > 0 ? detected : agents.filter(({ id }) => id === 'universal');
      const sorted = [...chosen, ...agents.filter((agent) => !chosen.includes(agent))];
      return pick(
        'Choose agents',
        sorted,
        ({ name, projectFolder }) => ({ label: name, hint: projectFolder }),
        chosen.length,
      );
    },

    async approve(reviews) {
      const subject = reviews.length === 1 ? oneLine(reviews[0]!.name) : count(reviews.length, 'skill');
      const question = `Approve and ${verb} ${subject}?`;
      const isOrdinary = reviews.every(({ need }) => need === 'yes');
      const needed = [
        ...new Set(
          reviews.flatMap(({ report, grant }) => report.undeclaredTools.filter((tool) => !grant.tools?.includes(tool))),
        ),
      ];
      if (needed.length === 0) return (await confirm(question, isOrdinary)) ? 'declared' : 'no';
      const options = [
        {
          value: 'needed' as const,
          label: `Yes, and also allow ${oneLine(listSome(needed, 6))}`,
          hint: 'its instructions need these',
        },
        { value: 'declared' as const, label: 'Yes, with only the tools that it declares' },
        { value: 'no' as const, label: 'No' },
      ];
      return ask<'needed' | 'declared' | 'no'>((prompts, output) =>
        prompts.select({
          message: question,
          options,
          initialValue: isOrdinary ? 'needed' : 'no',
          output,
        }),
      );
    },

    discard: (conflicts) =>
      confirm(
        `${listSome(
          conflicts.map((conflict) => describeConflict(context, conflict)),
          5,
        )}. Go on, and keep a backup?`,
      ),
  };
}

/** A searchable list. The first `selected` items start out chosen, and Enter with none chosen takes the one in focus. */
export async function pick<Item>(
  title: string,
  items: readonly Item[],
  describe: (item: Item) => { label: string; hint?: string },
  selected = 0,
): Promise<Item[]> {
  const options = items.map((item, value) => ({ value, ...describe(item) }));
  const initialValues = options.slice(0, selected).map(({ value }) => value);
  const has = (text: string, search: string) => text.toLowerCase().includes(search.toLowerCase());
  const isNamed = new Map<string, boolean>();
  // Hints count only if no label matches, or `pdf` would first offer a skill that merely mentions it.
  const filter = (search: string, { label = '', hint = '' }: { label?: string; hint?: string }) => {
    if (!isNamed.has(search))
      isNamed.set(
        search,
        options.some((option) => has(option.label, search)),
      );
    return has(isNamed.get(search) ? label : hint, search);
  };
  let isListening = false;
  const chosen = await ask<number[]>((prompts, output) =>
    prompts.autocompleteMultiselect({
      message: title,
      // This is the only place where the library hands out its prompt.
      options() {
        if (!isListening)
          this.on('key', (_text, { name }) => {
            if (name === 'return' && this.selectedValues.length === 0 && this.focusedValue !== undefined)
              this.toggleSelected(this.focusedValue);
          });
        isListening = true;
        return options;
      },
      filter,
      initialValues,
      required: true,
      maxItems: 12,
      output,
    }),
  );
  return chosen.map((index) => items[index]!);
}
