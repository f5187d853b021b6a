import { anySharingAgent, type Agent } from '../agents/agents.ts';
import type { Prompter } from '../install/consent.ts';
import { describeConflict } from '../install/transaction/apply.ts';
import type { Context } from '../settings/context.ts';
import { oneLine } from '../text/printable.ts';
import { count, listSome } from '../text/wording.ts';
import { warnOfListing } from './listing-warning.ts';
import { pick } from './picker/pick.ts';
import { skillChoices } from './picker/skill-choices.ts';
import { goThrough } from './review-screen/go-through.ts';
import { confirm } from './terminal/ask.ts';
import { mostInFull } from './views/many-reviews.ts';
import type { ReviewSetting } from './views/review.ts';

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
      return pick('Choose agents', [...new Set([...chosen, ...agents])], describe, scope);
    },

    async approve(all) {
      const reviews = all.length > mostInFull ? await goThrough(all, setting) : all;
      if (reviews.length === 0) return [];
      await warnOfListing(context, reviews);
      const subject = reviews.length === 1 ? oneLine(reviews[0]!.name) : count(reviews.length, 'skill');
      const question = `Approve and ${verb} ${subject}?`;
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
