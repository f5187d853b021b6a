import { isRecord, isTextList, parseJson } from '../../text/record.ts';
import type { Evidence } from '../evidence.ts';
import { checkText } from '../prose/check-text.ts';
import { Passage } from '../prose/passage.ts';
import { readMarkdown } from '../prose/read-markdown.ts';
import type { FileSummary } from '../report.ts';
import { unreadable } from '../rules/unreadable.ts';
import { languageNamed } from './languages.ts';
import { takeScript } from './read-text.ts';
import type { ScannedFile } from './reader.ts';

/** Reads a Jupyter notebook's cells. Lines are those of the file, where it has one line of source a line, as Jupyter writes. */
export function readNotebook(evidence: Evidence, item: ScannedFile, file: Passage): FileSummary {
  const notebook = parseJson(file.text);
  if (!isRecord(notebook) || !Array.isArray(notebook.cells))
    return unreadable(evidence, item.path, 'notebook', 'is not a notebook in format 4');
  const kernel = /"language":"(\w+)"/.exec(
    JSON.stringify(isRecord(notebook.metadata) && notebook.metadata.kernelspec) ?? '',
  );
  const language = languageNamed(kernel?.[1]?.toLowerCase() ?? 'python') ?? 'other';

  const sources = /"source": ?(?:\[\n)?/g;
  // The cells share their variables, so they are one program, with blank lines to keep each on its line of the file.
  const program: string[] = [];
  for (const { source, cell_type: kind } of notebook.cells.filter(isRecord)) {
    const place = file.at(sources.exec(file.text) ? sources.lastIndex : 0);
    const written = new Passage(place, isTextList(source) ? source.join('') : typeof source === 'string' ? source : '');
    const cell = checkText(evidence, written, kind === 'code');
    if (kind !== 'code') {
      readMarkdown(evidence, cell);
      continue;
    }
    while (program.length < place.line - 1) program.push('');
    for (const line of withoutMagics(evidence, cell)) program.push(line);
  }
  return { ...takeScript(evidence, item, language, program.join('\n')), type: 'notebook' };
}

/** Sends `%%bash` cells and `!command` lines to analysis on their own, and returns the other lines. */
function withoutMagics(evidence: Evidence, cell: Passage): string[] {
  const { file, line } = cell.at(0);
  const lines = cell.text.split('\n');
  const other = languageNamed(/^%%(?:script +)?(\w+)/.exec(cell.text)?.[1] ?? '');
  if (other) {
    evidence.analyse({ file, line: line + 1, language: other, text: lines.slice(1).join('\n'), origin: 'script' });
    return [];
  }
  return lines.map((text, index) => {
    const magic = /^(\s*)(?:\w+ ?= ?)?(?:(!!?|%(?:sx|system) |%(?=pip |conda ))|%)(.*)/.exec(text);
    if (magic?.[2])
      evidence.analyse({ file, line: line + index, language: 'shell', text: magic[3]!, origin: 'script' });
    return magic ? `${magic[1]}pass` : text;
  });
}
