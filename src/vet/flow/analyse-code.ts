import type { CodeAnalysis, CodeUnit } from '../code-unit.ts';
import type { JavaScriptParser } from './follow-text.ts';
import { SkillCode } from './skill-code.ts';

/** It is slow to load, and the need for it may only show inside other code, as with `node -e`. */
let parseJavaScript: JavaScriptParser | undefined;

/**
 * Works out what the code of one skill can do, and what is alarming in it, without running any. Pass all its units
 * together: values are followed from one file and language into another.
 */
export async function analyseCode(units: CodeUnit[]): Promise<CodeAnalysis> {
  for (;;) {
    const code = new SkillCode(units, parseJavaScript);
    code.analyse();
    if (!code.wantsJavaScript) return code.ledger.analysis;
    ({ parseJavaScript } = await import('../languages/javascript/parse.ts'));
  }
}
