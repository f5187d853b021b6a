import { oneLine } from '../../text/printable.ts';
import type { PlannedSkill } from '../plan/admit-skills.ts';
import type { Plan } from '../plan/plan.ts';

const headings = [
  ['mentioned', 'The task names these skills. Load each before you begin:'],
  ['attached', 'These skills are yours. Load one whenever it fits the work:'],
  ['offered', 'These skills may be relevant. Load one only if it helps:'],
] as const;

/** What a persona's agent is told before its task. `refer` says how this agent loads a skill. */
export function briefing({ instructions, skills }: Plan, refer: (skill: PlannedSkill) => string): string {
  const sections = headings.flatMap(([via, heading]) => {
    const lines = skills
      .filter((skill) => skill.via === via)
      .map((skill) => `- ${refer(skill)}: ${oneLine(skill.description, 1024)}`);
    return lines.length > 0 ? [heading, ...lines].join('\n') : [];
  });
  return [instructions, ...sections, 'Nobody can answer questions. End with a report of what you did.'].join('\n\n');
}
