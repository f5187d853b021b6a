import { posix } from 'node:path';
import type { Bundle } from '../skill/bundle.ts';
import type { CodeAnalysis } from './code-unit.ts';
import { decodeText, typeOf } from './content/file-type.ts';
import { languageNamed } from './content/languages.ts';
import { takeScript } from './content/read-text.ts';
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
  if (evidence.units.length === 0) return [];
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
  const reasons = new Map(
    analysis.unparsed.filter(({ unit }) => unit.origin === 'script').map(({ unit, reason }) => [unit.file, reason]),
  );
  const note = (file: FileRecord): void => {
    if (file.read === 'parsed' && reasons.has(file.path))
      Object.assign(file, { read: 'text', reason: reasons.get(file.path) });
    file.contents?.forEach(note);
  };
  files.forEach(note);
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
    const program = posix.basename(words[0] ?? '');
    const interpreter = /^(?:(?:ba|z|da)?sh|python3?|node|pwsh|ruby|perl|source|\.)$/.test(program);
    const argument = interpreter && !words[1]?.startsWith('-') ? words[1] : undefined;
    const index = byName.get(posix.basename(argument ?? ''));
    const file = index === undefined ? undefined : bundle.files[index];
    if (!file || scripts.has(file.path) || !argument?.endsWith(file.path)) continue;
    scripts.add(file.path);
    const type = typeOf(file.bytes);
    const outcome = takeScript(evidence, file, languageNamed(program) ?? 'shell', decodeText(file.bytes, type));
    if (type.family === 'text') Object.assign(files[index!]!, outcome);
  }
  return evidence.units.length > before;
}
