import { anySharingAgent, type Agent } from '../agents/agents.ts';
import type { Prompter } from '../install/consent.ts';
import type { Review } from '../install/review.ts';
import { describeConflict } from '../install/transaction/apply.ts';
import { groupReviews } from '../review/wording/review-statements.ts';
import type { Context } from '../settings/context.ts';
import { parentPath } from '../skill/tree/tree.ts';
import type { Offer } from '../sources/source.ts';
import { groupBy } from '../text/order.ts';
import { oneLine } from '../text/printable.ts';
import { count, listSome } from '../text/wording.ts';
import { warnOfListing } from './listing-warning.ts';
import type { Choice } from './picker/pick-list.ts';
import { pick } from './picker/pick.ts';
import { goThrough } from './review-screen/go-through.ts';
import { confirm } from './terminal/ask.ts';
import { mostInFull } from './views/many-reviews.ts';
import type { ReviewSetting } from './views/review.ts';

const { compare } = new Intl.Collator('en', { numeric: true });

/** Asks the person at the terminal. `verb` is what an approval leads to. */
export function terminalPrompter(context: Context, verb: string, setting: ReviewSetting): Prompter {
  return {
    confirm,

    chooseSkills(offers, scope) {
      const choices = skillChoices(offers);
      return pick('Choose skills', [...choices.keys()], (offer) => choices.get(offer)!, scope);
    },

    chooseAgents(agents, detected, scope) {
      const chosen = detected.length > 0 ? detected : agents.filter(({ id }) => id === anySharingAgent);
      const describe = (agent: Agent) => ({
        label: agent.name,
        hint: agent.projectFolder,
        chosen: chosen.includes(agent),
      });
      return pick(
        'Choose agents',
        [...new Set([...chosen, ...agents.toSorted((a, b) => compare(a.name, b.name))])],
        describe,
        scope,
      );
    },

    async approve(all) {
      const reviews = all.length > mostInFull || hasSomeToDrop(all) ? await goThrough(all, setting) : all;
      if (reviews.length === 0) return [];
      await warnOfListing(context, reviews);
      const skills = reviews.length === 1 ? oneLine(reviews[0]!.name) : count(reviews.length, 'skill');
      const question = `Approve and ${verb} ${skills}?`;
      const isOrdinary = reviews.every(({ need, offered }) => need === 'yes' && offered.length === 0);
      return (await confirm(question, isOrdinary)) ? reviews : [];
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

/** Whether several skills were chosen, and something was said of one. A dependency goes with the skill that needs it. */
function hasSomeToDrop(reviews: Review[]): boolean {
  const chosen = reviews.filter(({ needs }) => !needs?.neededBy);
  return chosen.length > 1 && groupReviews(reviews).some(({ statement }) => statement.weight !== 'minor');
}

const remoteGroup = 'Plugins kept elsewhere, fetched when chosen';

/** A source's skills in the order to show them, each with its row: grouped by plugin or folder, and sorted by name. */
function skillChoices(offers: readonly Offer[]): Map<Offer, Choice> {
  const groupOf = ({ remote, plugin, path }: Offer) =>
    remote ? remoteGroup : oneLine(plugin ?? (parentPath(path).replace(/(?<=.)\/skills$/, '') || 'At the top'));
  const groups = groupBy(offers, groupOf);
  // Headings help only where they stand for several skills each.
  const hasHeadings = groups.size > 1 && (groups.has(remoteGroup) || groups.size < offers.length / 1.5);
  const lateness = ({ remote, deep }: Offer) => (remote ? 2 : Number(deep ?? false));
  const namesakes = groupBy(offers, ({ name }) => name);

  const rows = offers.map((offer) => {
    const { name, description, path, deep, remote } = offer;
    const hint = oneLine(deep || namesakes.get(name)!.length > 1 ? `${path}: ${description}` : description);
    return [
      offer,
      { label: oneLine(name, 64), hint, group: hasHeadings ? groupOf(offer) : '', isExtra: Boolean(remote) },
    ] as const;
  });
  return new Map(
    rows.sort(
      ([a, one], [b, other]) => lateness(a) - lateness(b) || compare(one.group, other.group) || compare(a.name, b.name),
    ),
  );
}
