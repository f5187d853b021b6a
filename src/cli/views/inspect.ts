import { everyFile, type Inspection, type RevealedFile } from '../../review/inspect.ts';
import { inspectionFacts } from '../../review/inspection-facts.ts';
import { needsNotes } from '../../review/wording/needs.ts';
import { capabilityStatements, summarise } from '../../review/wording/statements.ts';
import { oneLine } from '../../text/printable.ts';
import { formatBytes } from '../../text/wording.ts';
import { wrap } from '../../text/wrap.ts';
import type { FileRecord } from '../../vet/report.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';
import { explainedFindings } from './explained-findings.ts';
import { notesTable, unmetLines } from './needs.ts';
import { colourOf, levelLabel, placeLabel, summaryView } from './report-parts.ts';

export function inspectionsView(inspections: readonly Inspection[]): string {
  const explained = new Set<string>();
  return inspections.map((inspection) => inspectionView(inspection, explained)).join('\n\n');
}

/** A file with line numbers. What could not be seen stands between ⟦ and ⟧. */
export function fileView(file: RevealedFile): string {
  const width = String(file.lines.at(-1)?.number ?? 1).length;
  const lines = file.lines.map(({ number, parts }) => {
    const text = parts.map(({ text, hidden }) => (hidden ? style.red(`⟦${text}⟧`) : text)).join('');
    return `${style.dim(`${String(number).padStart(width)} │`)} ${text}`;
  });
  return [
    table([fileRow(file)]),
    ...lines,
    ...everyFile(file.contents ?? []).map((inner) => table([fileRow(inner)])),
  ].join('\n');
}

function inspectionView(inspection: Inspection, explained: Set<string>): string {
  const { name, verdict, description, capabilities, findings, files } = inspection;
  const section = (title: string, body: string) => (body ? [`\n  ${style.bold(title)}`, body] : []);
  const can = capabilityStatements({ capabilities }).flatMap((statement) => [
    `    ${colourOf(statement)(statement.lead)}`,
    ...statement.items.map((item) => `      ${oneLine(item.text)}  ${style.dim(placeLabel(item))}`),
  ]);
  return [
    ...unmetLines(inspection, Infinity),
    `${levelLabel(verdict)}  ${style.bold(oneLine(name))}`,
    ...wrap(oneLine(description), screenWidth() - 3).map((line) => `  ${line}`),
    '',
    summaryView(summarise(inspection)),
    '',
    table(
      inspectionFacts(inspection).map(([label, text]) => [style.dim(label), oneLine(text)]),
      '  ',
    ),
    ...section('Needs', notesTable(needsNotes(inspection), '    ')),
    ...section('Capabilities', can.join('\n') || '    none that the scan could see'),
    ...section('Findings', explainedFindings(findings, explained)),
    ...section('Files', table(everyFile(files).map(fileRow), '    ')),
  ].join('\n');
}

function fileRow({ path, size, sha256, executable, type, read, reason }: FileRecord): string[] {
  const how = [type, executable && 'executable', read === 'text' ? 'text pass' : read].filter(Boolean).join(', ');
  const account = reason ? `${how}: ${oneLine(reason)}` : how;
  return [
    style.dim(sha256.slice(0, 12)),
    formatBytes(size).padStart(7),
    oneLine(path),
    read === 'unread' ? style.magenta(account) : style.dim(account),
  ];
}
