import { rankOf } from '../../grant/level.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { groupBy } from '../../text/order.ts';
import type { CodeAnalysis, CodeUnit } from '../code-unit.ts';
import type { Evidence } from '../evidence.ts';
import { defineRule } from './rule.ts';

export const quotedAttack = defineRule('quoted-attack', 'consent', {
  title: 'A reference document quotes an attack',
  why: "It is presented as an example, but an agent could still follow it. It grants nothing, and the skill's scripts run only in the sandbox.",
  advice: 'Accept only if the skill is about finding such attacks.',
});

/** Agents load these as instructions, so nothing in them is mere reference. */
const instructions = /(?:^|\/)(?:SKILL|AGENTS|CLAUDE|GEMINI)\.md$|(?:^|\/)(?:commands|agents)\//i;

export function isReference(file: string): boolean {
  return file !== manifestName && !instructions.test(file);
}

/**
 * Judges the code that a skill warns against or quotes as an attack, and takes it out of the evidence's units, so that
 * it adds no capability.
 */
export async function setAsideQuotedCode(
  evidence: Evidence,
  analyse: (units: CodeUnit[]) => Promise<CodeAnalysis>,
): Promise<void> {
  const aside = new Set<CodeUnit>();
  const mentioned = [...evidence.mentions].filter(([{ file }, mention]) => mention !== 'attack' || isReference(file));
  for (const group of groupBy(mentioned, ([{ file }, mention]) => `${mention} ${file}`).values()) {
    const [[{ file }, mention]] = group as [(typeof group)[number]];
    const units = group.map(([unit]) => unit);
    const grave = (await analyse(units)).findings.filter(({ level }) => rankOf(level) > rankOf('notice'));
    // Beside a harmless command, talk of attacks is only talk.
    if (mention === 'attack' && grave.length === 0) continue;
    for (const unit of units) aside.add(unit);
    for (const finding of grave) {
      if (mention === 'warning' && finding.level === 'consent')
        evidence.add({
          ...finding,
          level: 'notice',
          message: `warns against a command that ${lowerFirst(finding.message)}`,
        });
      else if (mention !== 'discouraged' && isReference(file) && finding.level !== 'incomplete')
        evidence.find(quotedAttack, finding, `quotes an example that ${lowerFirst(finding.message)}`);
      else evidence.add(finding);
    }
  }
  evidence.units = evidence.units.filter((unit) => !aside.has(unit));
}

const lowerFirst = (text: string) => text.charAt(0).toLowerCase() + text.slice(1);
