import { posix } from 'node:path';
import { codeRunBy } from '../programs/interpreters.ts';
import type { Bundle } from '../skill/bundle.ts';
import type { CodeAnalysis } from './code-unit.ts';
import { decodeText, typeOf } from './content/file-type.ts';
import { takeScript } from './content/read-text.ts';
import { describeScripts } from './describe-scripts.ts';
import type { Evidence } from './evidence.ts';
import type { FileRecord } from './report.ts';
import { checkHidden } from './rules/hidden-text.ts';
import { setAsideQuotedCode } from './rules/quoted-code.ts';

/** Analyses the code that the readers took, and notes in `files` what got less than a parse. Returns the shell commands. */
export async function analyseTaken(
  evidence: Evidence,
  bundle: Bundle,
  files: FileRecord[],
): Promise<CodeAnalysis['commands']> {
  if (evidence.units.length === 0) {
    describeScripts(evidence, files, { scripts: new Map(), unparsed: [] });
    return [];
  }
  const { analyseCode } = await import('./flow/analyse-code.ts');
  await setAsideQuotedCode(evidence, analyseCode);
  let analysis = await analyseCode(evidence.units);
  if (takeFilesRun(evidence, bundle, files, analysis.commands)) analysis = await analyseCode(evidence.units);

  for (const { kind, value, ...place } of analysis.capabilities) evidence.can(kind, value, place);
  for (const finding of analysis.findings) {
    // The pass over prose sees the lines of a fence too.
    if (finding.rule !== 'registry-change' || !evidence.has(finding)) evidence.add(finding);
  }
  for (const { text, ...place } of analysis.decoded) checkHidden(evidence, place, 'encoded text', text);
  describeScripts(evidence, files, analysis);
  return analysis.commands;
}

/** `bash notes.txt` makes a script of a file that nothing else marks as one. Returns whether there were any such. */
function takeFilesRun(
  evidence: Evidence,
  bundle: Bundle,
  files: FileRecord[],
  commands: CodeAnalysis['commands'],
): boolean {
  const scripts = new Set(
    evidence.units.filter(({ origin }) => origin === 'script' || origin === 'autorun').map(({ file }) => file),
  );
  const before = evidence.units.length;
  const byName = new Map(files.map(({ path }, index) => [posix.basename(path), index]));
  for (const { words } of commands) {
    const run = words[0]?.includes('/') ? undefined : codeRunBy(words);
    const index = run?.from === 'file' ? byName.get(posix.basename(run.value)) : undefined;
    const file = index === undefined ? undefined : bundle.files[index];
    if (!file || scripts.has(file.path) || !run?.value.endsWith(file.path)) continue;
    scripts.add(file.path);
    const type = typeOf(file.bytes);
    const outcome = takeScript(evidence, file, run.language, decodeText(file.bytes, type));
    if (type.family === 'text') Object.assign(files[index!]!, outcome);
  }
  return evidence.units.length > before;
}
