import { onlyReads } from '../../programs/table.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';
import { parseToolRules } from '../tools/tool-rule.ts';
import type { Act, Places } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { againstList } from './allow-list.ts';
import { againstDenyList } from './deny-list.ts';
import { grantFlag, type Objection } from './objection.ts';
import { againstReach } from './reach.ts';

export interface Situation {
  /** The tool that is called. */
  tool: string;
  skills: readonly ActiveSkill[];
  places: Places;
  /** The keys of the questions that the user has said yes to in this conversation. */
  answered: ReadonlySet<string>;
  /** The command that starts Skillmoat, as an agent can run it. */
  launcher: string;
}

/** There is no "allow": a call that the guard has nothing against gets no decision, and the agent's own rules apply. */
export interface Decision {
  verdict: 'deny' | 'ask';
  reason: string;
  skills: string[];
  /** What a yes would answer for the rest of the conversation. */
  keys: string[];
}

interface Raised extends Objection {
  skill?: ActiveSkill;
}

/** The decision on one tool call, given everything that it would do. */
export function decide(acts: readonly Act[], situation: Situation): Decision | undefined {
  const { places, answered } = situation;
  const parties = situation.skills.map((skill) => ({ skill, rules: parseToolRules(skill.grant.tools ?? []) }));
  const inTurn = parties.filter(({ skill }) => skill.turn === 'own');

  const raised = acts.flatMap((act): Raised[] => {
    if (act.kind === 'control') return [{ verdict: 'ask', reason: `Only the user may ${act.what}` }];
    const ruledOut = inTurn.flatMap(({ skill }) => by(skill, againstDenyList(act, situation.tool, skill, places)));
    if (ruledOut.length > 0) return ruledOut;
    const unlisted = inTurn.flatMap(({ skill, rules }) =>
      by(skill, skill.grant.tools && againstList(act, skill, rules, places)),
    );
    const disagree = unlisted.length < inTurn.length;
    return [
      ...unlisted.map((objection) => (disagree ? { ...objection, verdict: 'ask' as const } : objection)),
      ...parties.flatMap(({ skill, rules }) => [
        ...by(skill, againstReach(act, skill, rules, places)),
        ...by(skill, againstScript(act, skill, situation.launcher)),
        ...by(skill, againstUnconfirmed(act, skill)),
      ]),
    ];
  });

  const open = raised.filter((objection) => objection.verdict === 'deny' || !answered.has(keyOf(objection) ?? ''));
  if (open.length === 0) return undefined;
  return {
    verdict: open.some(({ verdict }) => verdict === 'deny') ? 'deny' : 'ask',
    reason: explain(open),
    skills: [...new Set(open.flatMap(({ skill }) => skill?.name ?? []))],
    keys: [...new Set(open.flatMap((objection) => keyOf(objection) ?? []))],
  };
}

function by(skill: ActiveSkill, objection: Objection | undefined): Raised[] {
  return objection ? [{ ...objection, skill }] : [];
}

/** A question that belongs to no skill is asked every time. */
function keyOf({ skill, key, flags, reason }: Raised): string | undefined {
  return skill && (key ?? `${skill.folder} ${flags ?? reason}`);
}

function againstScript(act: Act, skill: ActiveSkill, launcher: string): Objection | undefined {
  if (act.kind !== 'script' || act.skill !== skill.folder) return undefined;
  if (skill.grant.sandbox && !act.sandboxed) {
    const command = `${launcher} exec ${shellWord(skill.name)} ${shellWord(act.path)}`;
    return {
      verdict: 'deny',
      reason: `must run its scripts in the sandbox: run \`${command}\` instead, followed by the script's arguments`,
    };
  }
  if (act.approved) return undefined;
  return {
    verdict: 'ask',
    reason: `would run its script ${act.path}, whose content has not been approved yet`,
    flags: grantFlag('script', act.path),
    key: `${skill.folder} ${act.path} ${act.sha256}`,
  };
}

/** Files that nobody has confirmed matter once a program runs. */
function againstUnconfirmed(act: Act, { unconfirmed, turn }: ActiveSkill): Objection | undefined {
  const runs = act.kind === 'script' || (turn === 'own' && act.kind === 'command' && !onlyReads(act.words));
  return unconfirmed && runs ? { verdict: 'ask', ...unconfirmed, flags: '--current' } : undefined;
}

function explain(open: Raised[]): string {
  const first = open.toSorted((a, b) => b.verdict.localeCompare(a.verdict));
  const sentences = first.map(({ skill, reason }) => `${skill ? `The skill ${skill.name} ` : ''}${reason}.`);
  const commands = [...new Set(first.flatMap(({ skill }) => skill?.name ?? []))].flatMap((name) => {
    const flags = new Set(first.flatMap(({ skill, flags }) => (skill?.name === name && flags ? flags : [])));
    return flags.size > 0 ? `\`skillmoat grant ${shellWord(name)} ${[...flags].slice(0, 8).join(' ')}\`` : [];
  });
  const remedy = commands.length > 0 ? [`To permit it for good, the user can run ${commands.join(' and ')}.`] : [];
  return [...[...new Set(sentences)].slice(0, 4), ...remedy].map((sentence) => oneLine(sentence, 800)).join(' ');
}
