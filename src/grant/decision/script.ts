import { shellWord } from '../../text/wording.ts';
import type { ScriptAct } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { againstConsequence } from './consequence.ts';
import { askFirst, type Objection } from './objection.ts';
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
  // A yes to the script covers what is merely consequential in it.
  const judged = confirmed ? { ...skill, turn: 'earlier' as const } : skill;
  const found = script.acts
    .flatMap((act) => againstConsequence(act, judged, situation) ?? [])
    .map((objection) => ({ ...objection, reason: `${objection.reason}, in ${path}` }));
  const asksFirst = isOwn && concern && !confirmed;
  return asksFirst ? [askFirst(`would run its script ${path}, which ${concern}`, 'script', path), ...found] : found;
}
