import { listSome, shellWord } from '../../text/wording.ts';
import type { ScriptAct } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { againstConsequence } from './consequence.ts';
import { answerKey, askFirst, type Objection } from './objection.ts';
import type { Situation } from './situation.ts';

/** A script is judged as the acts that its scan found, and asks first only where its review left a concern. */
export function againstScript(script: ScriptAct, skill: ActiveSkill, situation: Situation): Objection[] {
  const { path, concern, confirmed } = script;
  const isOwn = script.skill === skill.folder;
  if (isOwn && skill.grant.sandbox && !script.sandboxed) {
    const command = `${situation.launcher} exec ${shellWord(skill.name)} ${shellWord(path)}`;
    const reason = `must run its scripts in the sandbox: run \`${command}\` instead, followed by the script's arguments`;
    return [{ verdict: 'deny', reason }];
  }
  const objections = againstItsActs(script, skill, situation);
  const owner = situation.skills.find(({ folder }) => folder === script.skill);
  if (owner && !isOwn && againstItsActs(script, { ...owner, turn: skill.turn }, situation).length === 0)
    return asBystander(objections, skill, `${path} of ${owner.name}`);

  const found = objections.map((objection) => ({ ...objection, reason: `${objection.reason}, in ${path}` }));
  const asksFirst = isOwn && concern && !confirmed;
  return asksFirst ? [askFirst(`would run its script ${path}, which ${concern}`, 'script', path), ...found] : found;
}

function againstItsActs({ acts, confirmed }: ScriptAct, skill: ActiveSkill, situation: Situation): Objection[] {
  // A yes to the script covers what is merely consequential in it.
  const judged = confirmed ? { ...skill, turn: 'earlier' as const } : skill;
  return acts.flatMap((act) => againstConsequence(act, judged, situation) ?? []);
}

/**
 * The objections of a skill that is merely active while another runs a script within its own grant.
 * They name no grant, since one would let the bystander do those things by itself, for good.
 */
function asBystander(objections: Objection[], skill: ActiveSkill, script: string): Objection[] {
  const acts = listSome([...new Set(objections.map(({ reason }) => reason))], 3);
  const reason = `is active too, and was not granted what the script ${script} does: it ${acts}`;
  return objections.map(({ remedy, key, ...objection }) => ({
    ...objection,
    reason,
    key: key ?? (typeof remedy === 'object' ? answerKey(skill, remedy) : undefined),
  }));
}
