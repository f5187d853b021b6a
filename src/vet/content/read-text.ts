import { formatBytes } from '../../text/wording.ts';
import type { CodeUnit } from '../code-unit.ts';
import type { Evidence } from '../evidence.ts';
import { checkText } from '../prose/check-text.ts';
import { languageSuggested, takeLooseCommands } from '../prose/loose-commands.ts';
import { Passage } from '../prose/passage.ts';
import { textWithin } from '../prose/ranges.ts';
import { readMarkdown, readMarkup } from '../prose/read-markdown.ts';
import type { FileSummary } from '../report.ts';
import { codeInDocument, falseExtension } from '../rules/files.ts';
import { checkHidden } from '../rules/hidden-text.ts';
import { missingContent } from '../rules/source-entries.ts';
import { unreadable } from '../rules/unreadable.ts';
import { extensionOf, languageNamed, promisesData, promisesMedia, shebangLanguage } from './languages.ts';
import { readDeclarations } from './read-declarations.ts';
import type { ScannedFile, BundleReader } from './reader.ts';

const longestLine = 2 * 1024 ** 2;
const markdown = /^(?:md|mdx|mdc|markdown)$/;
const markup = /^(?:html?|xhtml|svg|xml|xsd|vue|svelte)$/;
const data = /^(?:jsonc?|jsonl|ya?ml|toml|csv|tsv|ini|cfg|conf|css|lock)$/;
/** Source that must be built first, or is not started by its own name. */
const notRunAlone =
  /(?:\.(?:go|rs|java|kt|scala|cs|swift|c|cc|cpp|m|ex|dart|gradle|mk|d\.ts|[jt]sx)|dockerfile|makefile)$/i;

export async function readTextFile(reader: BundleReader, item: ScannedFile, text: string): Promise<FileSummary> {
  const { evidence } = reader;
  const place = { file: item.path, line: 1 };
  if (text.startsWith('version https://git-lfs.github.com/spec/') && text.length < 300)
    evidence.find(missingContent, place, 'is a Git LFS pointer, not the content');

  const extension = extensionOf(item.path);
  const language = languageOf(item, extension, text);
  const written = new Passage(place, text);
  const passage = checkText(evidence, written, language !== undefined);
  if (hasGiantLine(text))
    return unreadable(evidence, item.path, 'text', `has a line of more than ${formatBytes(longestLine)}`);
  const runsUnasked = await readDeclarations(reader, written);

  // An agent reads a Markdown file as Markdown even if it is a script too.
  if (markdown.test(extension)) readMarkdown(evidence, passage);
  if (language) return takeScript(evidence, item, language, passage.text, runsUnasked);
  if (markdown.test(extension)) return { type: 'markdown', read: 'parsed' };
  if (extension === 'ipynb') return (await import('./read-notebook.ts')).readNotebook(evidence, item, written);
  if (item.executable && item.depth === 0 && !item.path.includes('.')) evidence.can('script', item.path, place);

  if (markup.test(extension)) {
    readMarkup(evidence, passage);
    takePageScripts(evidence, passage);
  }
  if (markup.test(extension) || data.test(extension)) {
    takeLooseCommands(evidence, passage);
    return { type: extension, read: 'text' };
  }
  // Any other text is read both ways: as prose, and as code if it looks like some, as a template or snippet does.
  readMarkdown(evidence, passage);
  const suggested = !text.includes('```') && languageSuggested(passage.text);
  if (suggested) evidence.analyse({ ...place, language: suggested, text: passage.text, origin: 'fence' });
  return { type: 'text', read: 'text' };
}

/** Sends a whole file to code analysis, and reports it if its name or place hides that it is code. */
export function takeScript(
  evidence: Evidence,
  { path, hiddenIn }: Pick<ScannedFile, 'path' | 'hiddenIn'>,
  language: CodeUnit['language'],
  text: string,
  runsUnasked = false,
): FileSummary {
  const place = { file: path, line: 1 };
  const what = language === 'other' ? 'a script' : `a ${language} script`;
  if (hiddenIn) evidence.find(codeInDocument, place, `is ${what} inside ${hiddenIn}`);
  else if (promisesMedia(path) || promisesData(path)) evidence.find(falseExtension, place, `is ${what}`);
  if (!notRunAlone.test(path) && text.trim()) evidence.can('script', path, place);
  evidence.analyse({ ...place, language, text, origin: runsUnasked ? 'autorun' : 'script' });
  return language === 'other'
    ? { type: 'code', read: 'text', reason: 'its language has no parser here' }
    : { type: language, read: 'parsed' };
}

/** Judges the plain text in a binary file, such as a picture's metadata. */
export function checkStrings(
  evidence: Evidence,
  { path, bytes }: Pick<ScannedFile, 'path' | 'bytes'>,
  where: string,
): void {
  const text = textWithin(bytes);
  const place = { file: path, line: 1 };
  if (!checkHidden(evidence, place, where, text)) takeLooseCommands(evidence, new Passage(place, text));
}

function languageOf(item: ScannedFile, extension: string, text: string): CodeUnit['language'] | undefined {
  const named = /\.|file$/i.test(item.path) ? languageNamed(extension) : undefined;
  const declared = shebangLanguage(text);
  // The extension decides how most scripts are started, so a `#!` line cannot turn one into another language.
  if (named && named !== 'other') return named;
  if (declared ?? named) return declared ?? named;
  const isSuspect = item.hiddenIn || promisesMedia(item.path) || (item.executable && !/\.[^/]*$/.test(item.path));
  return isSuspect && !/^\s*</.test(text) ? languageSuggested(text) : undefined;
}

function hasGiantLine(text: string): boolean {
  for (let start = 0; start + longestLine < text.length;) {
    const end = text.lastIndexOf('\n', start + longestLine);
    if (end < start) return true;
    start = end + 1;
  }
  return false;
}

function takePageScripts(evidence: Evidence, passage: Passage): void {
  const [opening, closing] = [/<script\b([^<>]{0,500})>/gi, /<\/script/gi];
  for (let tag; (tag = opening.exec(passage.text));) {
    const start = (closing.lastIndex = opening.lastIndex);
    opening.lastIndex = closing.exec(passage.text)?.index ?? passage.text.length;
    const text = passage.text.slice(start, opening.lastIndex);
    if (text.trim() && !/type=["']?[\w/+]*(?:json|template|importmap)/i.test(tag[1]!))
      evidence.analyse({ ...passage.at(start), language: 'javascript', text, origin: 'fence' });
  }
}
