import type { CodeAnalysis, CodeUnit } from '../code-unit.ts';
import { SkillCode } from './skill-code.ts';

/**
 * Works out what the code of one skill can do, and what is alarming in it, without running any. Pass all its units
 * together: values are followed from one file and language into another.
 */
export async function analyzeCode(units: CodeUnit[]): Promise<CodeAnalysis> {
  const first = new SkillCode(units);
  if (!first.wantsJavaScript) first.analyze();
  if (!first.wantsJavaScript) return first.ledger.analysis;
  // The JavaScript parser is slow to load, and the need for it may only show inside other code, as with `node -e`.
  const { parseJavaScript } = await import('./syntax/javascript.ts');
  const second = new SkillCode(units, parseJavaScript);
  second.analyze();
  return second.ledger.analysis;
}
