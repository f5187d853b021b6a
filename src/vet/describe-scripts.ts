import type { CodeAnalysis } from './code-unit.ts';
import type { Evidence } from './evidence.ts';
import type { FileRecord } from './report.ts';
import { unparsedCode } from './rules/unparsed-code.ts';

/** Notes on each file that can be run what running it does, and reports those that got less than a parse. */
export function describeScripts(
  evidence: Evidence,
  files: FileRecord[],
  { scripts, unparsed }: Pick<CodeAnalysis, 'scripts' | 'unparsed'>,
): void {
  const reasons = new Map(unparsed.map(({ unit, reason }) => [unit.file, reason]));
  const runnable = new Set(evidence.capabilities().flatMap(({ kind, value }) => (kind === 'script' ? value : [])));
  const describe = (file: FileRecord): void => {
    file.contents?.forEach(describe);
    // A hook or load-time command is code too, but the page that holds it is not run.
    const facts = file.type === 'markdown' ? undefined : scripts.get(file.path);
    const reason = facts && reasons.get(file.path);
    if (facts ?? runnable.has(file.path)) file.script = facts ?? { parsed: false, dynamic: false, acts: [] };
    if (!reason) return;
    if (file.read === 'parsed') Object.assign(file, { read: 'text', reason });
    evidence.find(unparsedCode, { file: file.path, line: 1 }, `got only a text pass: ${reason}`);
  };
  files.forEach(describe);
}
