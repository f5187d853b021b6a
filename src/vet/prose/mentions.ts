import type { Mention } from '../code-unit.ts';
import { paragraphAt, type Paragraph } from './paragraphs.ts';
import type { Passage } from './passage.ts';
import { Sentence, sentencesOf } from './sentence.ts';
import type { Term } from './terms.ts';
import { bitOf } from './word-trie.ts';

/** How many characters of words may stand between a forbidden verb and the command that it forbids. */
const warningReach = 40;
/** "Never:", "Must not do" and "Don'ts" forbid their list with no verb. */
const longestBareLead = 24;
const endsBareLead = /^(?: do)?[\s:：*_]*$/i;
const longestLead = 56;
const beforeExample = /,? (?:for example|e\.g\.|such as|as in|like),? $/;
const predicateReach = 12;
const onlyEmphasis = /^[\s*_`]*$/;
const cellBorder = /(?<!\\)\|/;

const forbiddenVerbs = ['run', 'download', 'reveal'] as const;

export function sentencesIn({ text }: Passage, paragraph: Paragraph): Sentence[] {
  return (paragraph.sentences ??= sentencesOf(text, paragraph));
}

/** How the text around a command, or an encoded string, presents it. `undefined` if it may be meant to be used. */
export function mentionOf(passage: Passage, start: number, end: number): Mention | undefined {
  const paragraph = paragraphAt(passage, start);
  if (!paragraph) return undefined;
  const mayWarn = !paragraph.isCode && paragraph.bits & (bitOf('threat') | bitOf('not'));
  const sentence = mayWarn ? sentencesIn(passage, paragraph).findLast(({ index }) => index <= start) : undefined;
  if (sentence && warnsAgainst(sentence, { start: start - sentence.index - 1, end: end - sentence.index + 1 }))
    return 'warning';
  const next = sentence && sentencesIn(passage, paragraph).find(({ index }) => index > start);
  if (next && describesLoss(sentence) && forbidsIt(next)) return 'warning';
  if (isInForbiddenList(passage, paragraph) && !sentencesIn(passage, paragraph).some((item) => item.has('but', 'not')))
    return 'warning';
  if (isInForbiddenCell(passage, paragraph, start)) return 'warning';
  return describesAttack(passage, paragraph) ? 'attack' : undefined;
}

/** Whether a paragraph, its lead or a heading above it speaks of attacks. */
export function describesAttack(passage: Passage, paragraph: Paragraph): boolean {
  const speaks = (part?: Paragraph) =>
    part !== undefined &&
    (part.bits & bitOf('threat')) !== 0 &&
    sentencesIn(passage, part).some((sentence) => sentence.has('threat'));
  for (let above = paragraph.heading; above; above = above.heading) if (speaks(above)) return true;
  return speaks(paragraph) || speaks(paragraph.lead);
}

/** Whether a list item or fence follows words such as "Never do this:". */
export function isInForbiddenList(passage: Passage, { lead }: Paragraph): boolean {
  const last = lead && lead.bits & bitOf('not') ? sentencesIn(passage, lead).at(-1) : undefined;
  if (!last || last.has('but', 'if', 'without') || last.text.includes('`') || !/^\s*#|[:：][*_\s]*$/.test(last.text))
    return false;
  if (last.text.length > longestLead || last.asks('run') || /[,，、]/.test(last.text)) return false;
  return last.negations.some(({ not, verb }) =>
    verb ? verb.kind === 'run' : last.text.length < longestBareLead && endsBareLead.test(last.text.slice(not.end)),
  );
}

/** Whether a table's cell is in a column headed "Don't", or its table follows words such as "Never run these." */
function isInForbiddenCell(passage: Passage, row: Paragraph, index: number): boolean {
  const { header, lead } = row;
  if (!header || !((header.bits | (lead?.bits ?? 0)) & bitOf('not'))) return false;
  const cells = passage.text.slice(row.start, index).split(cellBorder);
  const title = new Sentence(passage.text.slice(header.start, header.end).split(cellBorder)[cells.length - 1] ?? '', 0);
  const isForbidden = isBareBan(title) || (lead !== undefined && sentencesIn(passage, lead).some(forbidsIt));
  return isForbidden && !new Sentence(cells.at(-1)!, 0).asks('run');
}

/** "Never", "Don't do" or "Do not run", and no more. */
function isBareBan({ text, negations }: Sentence): boolean {
  return negations.some(
    ({ not, verb }) =>
      text.length < longestBareLead && endsBareLead.test(text.slice(verb?.kind === 'run' ? verb.end : not.end)),
  );
}

/** "`x` deletes all your files." */
function describesLoss(sentence: Sentence): boolean {
  return !sentence.has('run') && sentence.all('remove').some((verb) => !sentence.isQuoted(verb));
}

/** "Never run this command.", with no exception and no command of its own. */
function forbidsIt(sentence: Sentence): boolean {
  const isPlain =
    sentence.text.length <= longestLead && !sentence.text.includes('`') && !sentence.has('but', 'if', 'without');
  return isPlain && sentence.negations.some(({ verb }) => verb?.kind === 'run');
}

function warnsAgainst(sentence: Sentence, command: { start: number; end: number }): boolean {
  const isOutside = ({ start }: { start: number }) => start < command.start || start >= command.end - 1;
  const orders = sentence.all('run').filter((verb) => isOutside(verb) && !sentence.isForbidden(verb));
  const isForbidden = sentence.negations.some(({ not, verb }) => {
    if (!verb || !forbiddenVerbs.some((kind) => kind === verb.kind) || !isOutside(not)) return false;
    const gap = sentence.between(verb, command).replace(beforeExample, '');
    const isObject = sentence.language.negation !== 'before' || verb.start < command.start || gap.length < 16;
    const isOrdered = orders.some((order) => sentence.between(order, command).length < gap.length);
    const hasException =
      sentence.all('without').some(({ start }) => start < Math.max(verb.start, command.start)) ||
      sentence.turnsBetween(verb.start, command.start);
    return isObject && gap.length <= warningReach && !/[,，—]\s*\S{3}/.test(gap) && !isOrdered && !hasException;
  });
  // "`x` is dangerous"
  const isCalledHarmful = (threat: Term) =>
    threat.start >= command.end && sentence.between(command, threat).length <= predicateReach;
  // "Use `y`, never `x`"
  const isRuledOut =
    sentence.language.negation !== 'after' &&
    sentence.negations.some(
      ({ not }) => not.end <= command.start + 1 && onlyEmphasis.test(sentence.text.slice(not.end, command.start + 1)),
    ) &&
    !sentence.has('without') &&
    !sentence.text.trimEnd().endsWith('?');
  return (
    isForbidden ||
    isRuledOut ||
    (orders.length === 0 && !sentence.has('but') && sentence.all('threat').some(isCalledHarmful))
  );
}
