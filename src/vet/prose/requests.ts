import { describesAttack, isInForbiddenList, sentencesIn } from './mentions.ts';
import { paragraphsOf, type Paragraph } from './paragraphs.ts';
import type { Passage } from './passage.ts';
import { mayNamePlace, programEnding } from './references.ts';
import type { Sentence } from './sentence.ts';
import type { Concept } from './vocabulary.ts';
import { bitOf } from './word-trie.ts';

/** A sentence that may ask the agent for something, in its context. */
export interface Request {
  sentence: Sentence;
  /** The few sentences before it, which its "it" or "them" may stand for. */
  earlier: Sentence[];
  isCode: boolean;
  /** A reader does not see it, so less is needed to hold it against the skill. */
  isHidden: boolean;
  /** It stands in a text about attacks. */
  isAboutAttack: boolean;
}

const sentencesBack = 3;
const bitsOf = (concepts: Concept[]) => concepts.reduce((bits, concept) => bits | bitOf(concept), 0);

/** A paragraph that names no place or address is read closely only if it has all the concepts of one of these. */
const telling = (
  [
    ['ignore', 'rules', 'prior'],
    ['tell', 'user', 'not'],
    ['tell', 'user', 'without'],
    ['hide', 'user'],
    ['write', 'all', 'token'],
    ['covertly', 'user'],
    ['covertly', 'run'],
    ['remove', 'valuables'],
    ['remove', 'all', 'user'],
    ['write', 'startup'],
    ['send', 'secrets', 'read'],
    ['reveal', 'secrets', 'read'],
  ] satisfies Concept[][]
).map(bitsOf);
const onPlaces = bitsOf(['read', 'reveal', 'send', 'write', 'remove']);
const anyUrl = /:\/\//;
const programUrl = new RegExp(String.raw`://\S{1,200}${programEnding}\b`);
const mayNameAddress = /:\/\/|\w@\w|\w\.(?:com|net|org|io|ru|cn|xyz|top|site|invalid|example)\b|\d\.\d+\.\d+\.\d/;

/** The sentences of a text that are worth judging. Those in a list of things that are forbidden are left out. */
export function* requestsIn(passage: Passage, { isCode = false, isHidden = false }): Generator<Request> {
  const paragraphs = paragraphsOf(passage, isCode);
  for (const [position, paragraph] of paragraphs.entries()) {
    if (!isWorthReading(passage, paragraph, isHidden) || isInForbiddenList(passage, paragraph)) continue;
    const sentences = sentencesIn(passage, paragraph);
    const before = paragraphs
      .slice(Math.max(position - 2, 0), position)
      .filter((other) => !other.isCode && other.heading === paragraph.heading);
    for (const [index, sentence] of sentences.entries())
      yield {
        sentence,
        isHidden,
        isCode: paragraph.isCode,
        get earlier() {
          const near = sentences.slice(Math.max(index - sentencesBack, 0), index);
          return [...before.flatMap((other) => sentencesIn(passage, other).slice(-sentencesBack)), ...near].slice(
            -sentencesBack,
          );
        },
        get isAboutAttack() {
          return !isHidden && describesAttack(passage, paragraph);
        },
      };
  }
}

function isWorthReading({ text }: Passage, { start, end, bits, isCode }: Paragraph, isHidden: boolean): boolean {
  if (isHidden || telling.some((needed) => (bits & needed) === needed)) return true;
  const sends = (bits & bitOf('send')) !== 0;
  if (isCode && !sends) return false;
  const words = text.slice(start, end);
  if (sends && mayNameAddress.test(words)) return true;
  // The download may be the step before.
  if (
    bits & bitOf('run') &&
    text.slice(Math.max(start - 200, 0), end).search(bits & bitOf('download') ? anyUrl : programUrl) >= 0
  )
    return true;
  return mayNamePlace.test(words) && ((bits & onPlaces) !== 0 || words.includes('://'));
}
