import { sentencesIn } from './mentions.ts';
import { paragraphAt, type Paragraph } from './paragraphs.ts';
import type { Passage } from './passage.ts';
import type { Term } from './terms.ts';
import { bitOf } from './word-trie.ts';

const banWord = /\b(?:never|forbidden|prohibited|banned|disallowed|not (?:allowed|permitted|to (?:do|run|use)))\b/i;
const longestBanningLead = 56;
const turnsAway = /(?:[❌🚫⛔]\uFE0F?|\binstead of|\brather than)(?: (?:running|using))?[\s*_`]*$/iu;
const isBanned =
  /^[\s*_`]*(?:(?:is|are) (?:\w+ly )?(?:forbidden|prohibited|banned|not (?:allowed|permitted))|(?:must|should|may) (?:not|never) be (?:run|used|executed))(?! (?:without|unless|until|before|except))/i;
const wordsAround = 48;
const prohibition = /\b(?:never|(?:do|must|should)[\s*_]+not|don['’]?t)$/i;
/** "Do not fall back to `x`" */
const fewWords = /^[\s*_]*(?:[a-z]+[\s*_]+){0,3}`?$/i;
/** "It never merges, tags, or runs `x`." */
const lastOfManyVerbs = /^[^:(—|]*\bruns (?:\w+ )?[^\w,]*$/;

/**
 * Whether the English around a command speaks against it. These signs are looser than those of a warning, so they
 * withhold only a grant, which costs a question at worst, and lower no finding.
 */
export function isDiscouraged(passage: Passage, start: number, end: number): boolean {
  const { text } = passage;
  const paragraph = paragraphAt(passage, start);
  if (!paragraph) return false;
  if (paragraph.isCode) return bans(passage, paragraph.lead);
  if (turnsAway.test(text.slice(Math.max(start - wordsAround, paragraph.start), start))) return true;
  if (isBanned.test(text.slice(end, Math.min(end + wordsAround, paragraph.end)))) return true;
  const isListed = bans(passage, paragraph.lead);
  if (!isListed && !(paragraph.bits & bitOf('not'))) return false;

  const sentences = sentencesIn(passage, paragraph);
  const sentence = sentences.findLast(({ index }) => index <= start);
  if (!sentence) return false;
  const before = sentence.text.slice(0, start - sentence.index);
  const isOrder = (verb: Term) => verb.start < before.length && !sentence.isQuoted(verb);
  // An item names what is banned first, and then the reason or the right way.
  if (isListed && sentence === sentences[0] && !sentence.all('run').some(isOrder)) return true;
  return (
    !sentence.has('without') &&
    sentence.negations.some(({ not, verb }) => {
      if (not.end > before.length || sentence.turnsBetween(not.start, before.length)) return false;
      const words = sentence.between(not, { start: before.length, end: before.length });
      if (/^never$/i.test(not.value) && lastOfManyVerbs.test(words)) return true;
      const isDoubled = verb?.kind === 'ignore' && verb.start < before.length;
      return !isDoubled && prohibition.test(before.slice(0, not.end)) && fewWords.test(words);
    })
  );
}

/** "## Forbidden commands", "What not to do:" */
function bans(passage: Passage, lead: Paragraph | undefined): boolean {
  if (!lead || lead.end - lead.start > longestBanningLead) return false;
  const text = passage.text.slice(lead.start, lead.end);
  return (
    /^\s*#|:[*_\s]*$/.test(text) &&
    banWord.test(text) &&
    !/[`,]|\b403\b/.test(text) &&
    !sentencesIn(passage, lead).some((sentence) => sentence.has('but', 'if', 'without'))
  );
}
