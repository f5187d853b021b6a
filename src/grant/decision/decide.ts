import type { Act } from './act.ts';
import { isFollowed, type ActiveSkill } from './active-skill.ts';
import { againstList, listHolds } from './allow-list.ts';
import { againstDenyList } from './deny-list.ts';
import { explain, remediesOf, type Remedy } from './explain.ts';
import { againstPolicy } from './forbidden.ts';
import { answerKey, classed, stopClasses, type Objection, type RaisedObjection, type StopClass } from './objection.ts';
import { againstAct, againstScript } from './script.ts';
import type { Situation } from './situation.ts';

/** There is no "allow": a call that the guard has nothing against gets no decision, and the agent's own rules apply. */
export interface Decision {
  verdict: 'deny' | 'ask';
  reason: string;
  skills: string[];
  /** What a yes would answer for the rest of the conversation. */
  keys: string[];
  /** The grants that would lift it for good. */
  remedies: Remedy[];
  /** The gravest among its objections. */
  class?: StopClass;
}

/** The decision on one tool call, given everything that it would do. Every skill must be content with every act. */
export function decide(acts: readonly Act[], situation: Situation): Decision | undefined {
  const { skills, answered } = situation;
  const raise = (objectionsTo: (act: Act, skill: ActiveSkill) => (Objection | undefined)[]) =>
    acts.flatMap((act) =>
      skills.flatMap((skill) => objectionsTo(act, skill).flatMap((each) => (each ? { ...each, skill } : []))),
    );
  const raised: RaisedObjection[] = [
    ...acts.flatMap((act) =>
      act.kind === 'control' ? { verdict: 'ask' as const, reason: act.reason, class: 'user-only' as const } : [],
    ),
    ...raise((act, skill) => [
      classed('policy', againstPolicy(act, situation)),
      isFollowed(skill) ? classed('tool-list', againstDenyList(act, skill, situation)) : undefined,
      againstItsFiles(act, skill),
      ...(act.kind === 'script' ? againstScript(act, skill, situation) : againstAct(act, acts, skill, situation)),
    ]),
    // These matter least, so they come last.
    ...raise((act, skill) => (listHolds(skill) ? [classed('tool-list', againstList(act, skill, situation))] : [])),
  ];
  const unopposed = skills.filter((skill) => isFollowed(skill) && !raised.some((each) => each.skill === skill));
  const open = raised.filter((each) => each.verdict === 'deny' || !answered.has(keyOf(each) ?? ''));
  return decisionOn(
    open,
    unopposed.map(({ name }) => name),
  );
}

/** `unopposed` names the active skills that have nothing against the call. */
export function decisionOn(objections: readonly RaisedObjection[], unopposed: string[] = []): Decision | undefined {
  if (objections.length === 0) return undefined;
  const denials = objections.filter(({ verdict }) => verdict === 'deny');
  const open = denials.length > 0 ? denials : objections;
  const skills = [...new Set(open.flatMap(({ skill }) => skill?.name ?? []))];
  return {
    verdict: denials.length > 0 ? 'deny' : 'ask',
    reason: explain(open, unopposed),
    skills,
    keys: [...new Set(open.flatMap((objection) => keyOf(objection) ?? []))],
    // One yes must not become a grant to each skill of a folder that the agent looked over.
    remedies: remediesOf(open.filter(({ skill }) => skills.length === 1 || !skill?.merelyRead)),
    class: stopClasses.find((name) => open.some((objection) => classOf(objection) === name)),
  };
}

function classOf({ class: named, remedy }: Objection): StopClass {
  const isAboutFiles = remedy === 'current' || remedy?.kind === 'script';
  return named ?? (isAboutFiles ? 'unapproved-files' : 'consequential');
}

/** A question that belongs to no skill is asked every time. A yes to a script is kept with the skill, by its content. */
function keyOf({ skill, key, remedy }: RaisedObjection): string | undefined {
  return (
    key ?? (skill && typeof remedy === 'object' && remedy.kind !== 'script' ? answerKey(skill, remedy) : undefined)
  );
}

/** A skill that policy has ruled out may only read. Files that nobody has confirmed matter once a program runs. */
function againstItsFiles(act: Act, skill: ActiveSkill): Objection | undefined {
  const { barred, unconfirmed, folder } = skill;
  const runs =
    act.kind === 'script' ? act.skill === folder : isFollowed(skill) && act.kind === 'command' && !act.onlyReads;
  const writes = isFollowed(skill) && act.kind === 'path' && act.access === 'write';
  if (barred && (runs || writes)) return { verdict: 'deny', reason: barred, class: 'policy' };
  return unconfirmed && runs ? { verdict: 'ask', ...unconfirmed, remedy: 'current' } : undefined;
}
