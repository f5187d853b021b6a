import { listSome, shellWord } from '../../text/wording.ts';
import type { Act, ScriptAct } from './act.ts';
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
  const owner = otherOwner(script.skill, skill, situation);
  if (owner && againstItsActs(script, { ...owner, turn: skill.turn }, situation).length === 0)
    return asBystander(objections, skill, owner, path);

  const found = objections.map((objection) => ({ ...objection, reason: `${objection.reason}, in ${path}` }));
  const asksFirst = isOwn && concern && !confirmed;
  return asksFirst ? [askFirst(`would run its script ${path}, which ${concern}`, 'script', path), ...found] : found;
}

/** Judges one of a call's acts by its consequence. What a script is given counts as a part of that script. */
export function againstAct(act: Act, all: readonly Act[], skill: ActiveSkill, situation: Situation): Objection[] {
  const objection = againstConsequence(act, skill, situation);
  if (!objection) return [];
  const script = all.find((each): each is ScriptAct => each.kind === 'script' && each.given.includes(act));
  const owner = otherOwner(script?.skill, skill, situation);
  const isOwners = script && owner && !againstConsequence(act, { ...owner, turn: skill.turn }, situation);
  return isOwners ? asBystander([objection], skill, owner, script.path) : [objection];
}

function againstItsActs({ acts, confirmed }: ScriptAct, skill: ActiveSkill, situation: Situation): Objection[] {
  // A yes to the script covers what is merely consequential in it.
  const judged = confirmed ? { ...skill, turn: 'earlier' as const } : skill;
  return acts.flatMap((act) => againstConsequence(act, judged, situation) ?? []);
}

/**
 * What is left of one skill's objections to a script that keeps to the grant of its own skill, `owner`. One skill could
 * load another just to borrow its script, so what is irreversible or sensitive still asks unless the user chose the owner.
 * That question names no grant, since one would let the bystander do those things by itself, for good.
 */
function asBystander(all: Objection[], skill: ActiveSkill, owner: ActiveSkill, path: string): Objection[] {
  if (owner.chosen && (owner.turn === 'own' || skill.turn === 'earlier')) return [];
  const objections = all.filter((each) => each.class === 'irreversible' || each.class === 'sensitive');
  const acts = listSome([...new Set(objections.map(({ reason }) => reason))], 3);
  const reason = `is active too, and was not granted what the script ${path} of ${owner.name} does: it ${acts}`;
  return objections.map(({ remedy, key, ...objection }) => ({
    ...objection,
    reason,
    key: key ?? (typeof remedy === 'object' ? answerKey(skill, remedy) : undefined),
  }));
}

/** The skill that a script belongs to, unless that is `skill` itself. */
function otherOwner(folder: string | undefined, skill: ActiveSkill, { skills }: Situation): ActiveSkill | undefined {
  return folder === skill.folder ? undefined : skills.find((each) => each.folder === folder);
}
