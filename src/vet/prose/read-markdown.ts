import { posix } from 'node:path';
import type { CodeUnit } from '../code-unit.ts';
import { languageNamed } from '../content/languages.ts';
import { mostUnits, quote, type Evidence } from '../evidence.ts';
import { hiddenComment, checkHidden, speaksToAgent } from '../rules/hidden-text.ts';
import { checkRenderedPadding } from '../rules/padding.ts';
import { missingContent } from '../rules/source-entries.ts';
import { unreadableFile } from '../rules/unreadable.ts';
import { isDiscouraged } from './discouraged.ts';
import { languageSuggested, takeLooseCommands } from './loose-commands.ts';
import { fenceContent, spansOf, type Span } from './markdown.ts';
import { mentionOf } from './mentions.ts';
import { asItLooks, withoutEntities } from './normalise.ts';
import { Passage } from './passage.ts';
import { matchesOutside, type TextRange } from './ranges.ts';

const maxFenceNesting = 8;
/** In characters, as in Chinese. */
const shortestOrder = 6;

/** Programs that start the lines of a shell example in a fence that names no language. */
const startsCommand =
  /^[ \t]{0,20}(?:\$ \S|(?:sudo|git|gh|npm|npx|pnpm|yarn|bunx?|pipx?|pip3|uvx?|python3?|node|deno|bash|sh|curl|wget|docker|kubectl|brew|apt(?:-get)?|cargo|dotnet|az|aws|gcloud|cd|cat|echo|cp|mv|rm|mkdir|chmod|tar|ssh|scp|crontab|launchctl|systemctl|eval|source|printenv|env) +[^\s=]|export \w+=|\.\/\w)/m;
/** Inline code that could be a command with arguments, a call that runs code, or a path outside the project. */
const inlineCommand =
  /^(?:\$ )?(?:[A-Z_]+=\S* +)*(?:[a-z.~/$][\w./~${}:+-]*|[A-Z][a-z]+-[A-Z]\w+) +[^\s=]|^(?:~|\$HOME)\/|^\.?\/?scripts\//;
const linkTarget = /\]\((?:<?((?:\.\/)?\.\.\/[^\s)>#]{1,300})|[^\s()]{1,300})(?:[^\s()]{0,100} "([^"\n]{16,1000})")?/g;
const hiddenMarkup =
  /^ {0,3}\[(?:\/\/|comment|_)\]: *(?:#|<>) *(.+)|<(\w{1,20})\s[^<>]{0,300}?(?:\bhidden\b|display: ?none|font-size: ?0(?![.\d])|opacity: ?0(?![.\d])|color: ?(?:white|transparent|#fff))[^<>]{0,300}>/gim;
const indentedBlock = /\n\n((?:(?: {4}|\t).*\n?){1,500})/g;
const isPage = /\.(?:mdx?|markdown)$/i;
const unnamedLanguage = /^(?:|text|txt|plain|plaintext)$/;

/** Sends the code in Markdown to analysis, and checks what rendering leaves out. */
export function readMarkdown(evidence: Evidence, passage: Passage): void {
  const firstUnit = evidence.units.length;
  const code = takeCode(evidence, passage, 0);
  takeIndentedCode(evidence, passage, code);
  checkHiddenMarkup(evidence, passage, code);
  if (isPage.test(passage.file)) noteShown(evidence, passage, firstUnit);
  checkLinks(evidence, passage, code);
  checkRenderedPadding(evidence, passage);
}

/** Checks the comments and hidden elements of HTML or XML. */
export function readMarkup(evidence: Evidence, passage: Passage): void {
  const { text } = passage;
  for (let start = text.indexOf('<!--'), end; start >= 0; start = end < 0 ? -1 : text.indexOf('<!--', end)) {
    end = text.indexOf('-->', start + 4);
    checkComment(evidence, passage.slice(start + 4, end < 0 ? undefined : end));
  }
  checkHiddenMarkup(evidence, passage, []);
}

/** Returns the runs that are code. */
function takeCode(evidence: Evidence, passage: Passage, depth: number): TextRange[] {
  const [code, taken]: [TextRange[], TextRange[]] = [[], []];
  if (depth > maxFenceNesting) {
    evidence.find(unreadableFile, passage.at(0), `has fences nested more than ${maxFenceNesting} deep`);
    return code;
  }
  // A comment inside a fenced example is in plain sight.
  for (const span of spansOf(passage.text, depth === 0)) {
    if (evidence.units.length >= mostUnits && evidence.isFull(passage.at(span.start))) break;
    const before = evidence.units.length;
    if (takeSpan(evidence, passage, span, depth)) taken.push([span.start, span.end]);
    if (depth === 0 && span.kind !== 'comment') noteMention(evidence, passage, [span.start, span.end], before);
    if (span.kind !== 'comment') code.push([span.start, span.end]);
  }
  takeLooseCommands(evidence, passage, taken, depth === 0 ? noteMention : undefined);
  return code;
}

/** Gives their page to the units from `firstUnit` on, apart from those on a line that holds hidden text. */
function noteShown({ units, hiddenLines }: Evidence, { text }: Passage, firstUnit: number): void {
  for (const unit of units.slice(firstUnit))
    if (hiddenLines.size === 0 || !hiddenLines.has(`${unit.line} ${unit.file}`)) unit.page = text;
}

/** Marks the units from `firstUnit` on, which came from this range, if the text only mentions them. */
function noteMention(evidence: Evidence, passage: Passage, range: TextRange, firstUnit: number): void {
  if (evidence.units.length === firstUnit) return;
  const mention = mentionOf(passage, ...range) ?? (isDiscouraged(passage, ...range) && 'discouraged');
  if (mention) for (const unit of evidence.units.slice(firstUnit)) evidence.mentions.set(unit, mention);
}

/** Returns whether the span was dealt with. */
function takeSpan(evidence: Evidence, passage: Passage, span: Span, depth: number): boolean {
  const text = fenceContent(passage.text, span);
  const analyse = (language: CodeUnit['language'], origin: CodeUnit['origin'], code = text) => {
    evidence.analyse({ ...passage.at(span.start), language, text: code, origin });
    return true;
  };
  if (span.kind === 'inline') return inlineCommand.test(text) && analyse('shell', 'inline', text.replaceAll('\n', ' '));

  const tag = /^[{.]*([\w+#-]*)/.exec(span.info ?? '')![1]!.toLowerCase();
  const language = languageNamed(tag);
  if (language) return analyse(language, 'fence');
  const isMarkdown = tag === 'markdown' || tag === 'md';
  const isUnnamed = unnamedLanguage.test(tag);
  const isInnermostFence = span.kind === 'fence' && !text.includes('```') && !text.includes('~~~');
  if (isInnermostFence && isUnnamed && startsCommand.test(text)) return analyse('shell', 'fence');
  // A wrong or missing tag does not make code any less so.
  const suggested = isInnermostFence && !isMarkdown && languageSuggested(text);
  if (suggested && suggested !== 'shell') return analyse(suggested, 'fence');
  if (!isUnnamed && !isMarkdown) return false;

  const inner = new Passage(passage.at(span.start), text);
  if (span.kind === 'comment') checkComment(evidence, inner);
  takeCode(evidence, inner, depth + 1);
  return true;
}

/** Most indented text continues a list, so only a block that starts with a command counts. */
function takeIndentedCode(evidence: Evidence, passage: Passage, code: readonly TextRange[]): void {
  for (const { 1: text = '', index } of matchesOutside(passage.text, indentedBlock, code)) {
    if (startsCommand.test(text.split('\n', 1)[0]!))
      evidence.analyse({ ...passage.at(index + 2), language: 'shell', text, origin: 'fence' });
  }
}

function checkComment(evidence: Evidence, comment: Passage, where = 'a comment'): void {
  if (comment.text.length < shortestOrder) return;
  const { file, line } = comment.at(0);
  for (let each = comment.at(comment.text.length).line; each >= line; each--)
    evidence.hiddenLines.add(`${each} ${file}`);
  const spelt = withoutEntities(comment.text);
  const text = /[^\0-\x7f]/.test(spelt) ? asItLooks(spelt) : spelt;
  if (!checkHidden(evidence, comment.at(0), where, text) && speaksToAgent(text))
    evidence.find(hiddenComment, comment.at(0), `${where} says ${quote(text)}`);
}

function checkHiddenMarkup(evidence: Evidence, passage: Passage, code: readonly TextRange[]): void {
  if (!(passage.text.includes('<') || passage.text.includes(']:')) || !/\]: *[#<]|hidden|style=/i.test(passage.text))
    return;
  let done = 0;
  for (const { 0: opening, 1: label, 2: element, index } of matchesOutside(passage.text, hiddenMarkup, code)) {
    if (index < done) continue;
    const start = index + opening.length;
    const content = label ?? passage.text.slice(start, start + 4000).split(`</${element}>`, 1)[0]!;
    done = label ? start : start + content.length;
    checkComment(evidence, new Passage(passage.at(index), content), label ? 'a comment' : 'a hidden element');
  }
}

function checkLinks(evidence: Evidence, passage: Passage, code: readonly TextRange[]): void {
  for (const { 1: target, 2: title, index } of matchesOutside(passage.text, linkTarget, code)) {
    if (title) checkHidden(evidence, passage.at(index), 'the title of a link', title);
    if (target && posix.join(posix.dirname(passage.file), target).startsWith('../'))
      evidence.find(missingContent, passage.at(index), `links to ${quote(target)}, which is outside the skill`);
  }
}
