import { actEntry, actKinds, destroys, holdsAct, type ProgramAct } from '../../programs/acts.ts';
import { isThisMachine } from '../../programs/hosts.ts';
import { isReferenceSite } from '../../programs/reference-sites.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { dynamic } from '../capability.ts';
import { listedHosts } from '../tools/permits-tool.ts';
import { parseToolRules } from '../tools/tool-rule.ts';
import type { Act } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { answerKey, askFirst, classed, type Objection } from './objection.ts';
import { againstPath } from './path-consequence.ts';
import type { Situation } from './situation.ts';

/**
 * Judges an act by its class, whatever tools the skill declares. A consequential one is asked about in the skill's turn,
 * and an irreversible or sensitive one for as long as the skill's text is in the conversation.
 */
export function againstConsequence(act: Act, skill: ActiveSkill, situation: Situation): Objection | undefined {
  const inTurn = skill.turn !== 'earlier';
  switch (act.kind) {
    case 'program': {
      const { class: actClass, words } = actKinds[act.act.kind];
      if ((actClass === 'consequential' && !inTurn) || grantsAct(skill, act.act)) return undefined;
      const value = actEntry(act.act);
      const question = {
        ...askFirst(`would run \`${act.act.command}\`, which ${words}`, 'act', value),
        class: actClass,
      };
      if (!destroys(act.act)) return question;
      return { ...question, key: `${answerKey(skill, { kind: 'act', value })} ${situation.fingerprint}` };
    }
    case 'path':
      return againstPath(act, skill, situation);
    case 'host': {
      const { host, registry } = act;
      if (registry && !skill.grant.hosts?.includes(host))
        return classed(
          'sensitive',
          askFirst(`would take packages from ${host}, a registry that it was not granted`, 'host', host),
        );
      if (!inTurn || isThisMachine(host) || grantsHost(skill, host) || situation.typed.hosts.includes(host))
        return undefined;
      if (act.page && (skill.cited?.includes(host) || isOpenReference(host, skill))) return undefined;
      const named = host === dynamic ? 'a host chosen at run time' : `${host}, a host that it was not granted`;
      return askFirst(`would contact ${named}`, 'host', host);
    }
    case 'unclear':
      return inTurn && !skill.grant.commands?.includes(dynamic)
        ? askFirst(`would run a line that cannot be judged, as ${act.reason}`, 'command', dynamic)
        : undefined;
    default:
      return undefined;
  }
}

/** Under `allowedHosts`, even a manual's site has to be allowed. */
function isOpenReference(host: string, { limitsHosts }: ActiveSkill): boolean {
  return !limitsHosts && isReferenceSite(host);
}

function grantsHost({ grant, approvedTools = [] }: ActiveSkill, host: string): boolean {
  const patterns = [...(grant.hosts ?? []), ...listedHosts(parseToolRules(approvedTools))];
  return patterns.some((pattern) => matchesWildcard(pattern, host));
}

/** A package that the grant names may be run by any runner: `npx x` and `pnpm dlx x` are one act. */
function grantsAct({ grant: { acts = [], commands = [] }, approvedTools = [] }: ActiveSkill, act: ProgramAct): boolean {
  if (holdsAct(acts, act)) return true;
  const name = act.kind === 'run-package' && !act.package?.includes('*') && act.package;
  if (!name) return false;
  const entries = [...acts.filter((entry) => /^(run-package|install):/.test(entry)), ...approvedTools];
  const namesIt = (entry: string) =>
    entry
      .split(/[\s():,]+/)
      .slice(1)
      .some((word) => word.replace(/(?<=.)@[^/]*$|\*$/, '') === name);
  return commands.includes(name) || entries.some(namesIt);
}
