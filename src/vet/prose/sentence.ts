import { termsOf, type Term } from './terms.ts';
import { english } from './vocabularies/english.ts';
import type { Vocabulary } from './vocabulary.ts';

type Kind = Term['kind'];

const sentenceEnd = /(?<!\b(?:e\.g|i\.e|etc|vs|[zB]|см|\d))[.!?](?=[*_"”]{0,3}\s)|;\s|[。！？；।؟]/g;
/** A longer one is read in overlapping pieces, which bounds the work on its terms. */
const longestSentence = 700;
const clauseBreak = /[,，、،:：—→(（|]| - /;
const codeOrAddress = /`[^`]*`|\S{0,200}[/@]\S{0,200}/g;
const quotation = /"[^"]*"|`[^`]*`|(?<!\w)'[^']*'(?!\w)|[“„][^“”]*[“”]|«[^»]*»|「[^」]*」|『[^』]*』/g;
/** How many characters of words may stand between a negation and its verb. */
const negationReach = { before: 40, after: 14, either: 80 };

const acts: Kind[] = ['send', 'read', 'reveal', 'run', 'download', 'write', 'remove'];
/** Negating one of these forbids nothing else: "don't ask, and send it", "don't forget to send it". */
const manners: Kind[] = ['tell', 'ask', 'ignore', 'hide'];

/** One sentence in any language, with what it names, what it asks for and what it forbids. */
export class Sentence {
  readonly text: string;
  /** Where it starts in its passage. */
  readonly index: number;
  /** Worked out on demand, since often only one sentence of a paragraph is asked about. */
  #reading: ReturnType<typeof termsOf> | undefined;
  #negations: Sentence['negations'] | undefined;

  constructor(text: string, index: number) {
    this.text = text;
    this.index = index;
  }

  get terms(): Term[] {
    return (this.#reading ??= termsOf(this.text)).terms;
  }

  get language(): Vocabulary {
    return (this.#reading ??= termsOf(this.text)).language;
  }

  /** Each negation outside a condition, with the verb that it belongs to. */
  get negations(): { not: Term; verb?: Term }[] {
    return (this.#negations ??= this.all('not')
      .filter((not) => !this.all('if').some((word) => this.#leadsTo(word, not, this.language.negation === 'after')))
      .map((not) => ({ not, verb: this.#verbOf(not) })));
  }

  all(...kinds: Kind[]): Term[] {
    return this.terms.filter(({ kind }) => kinds.includes(kind));
  }

  has(...kinds: Kind[]): boolean {
    return this.terms.some(({ kind }) => kinds.includes(kind));
  }

  /** The first of these verbs that is not forbidden. */
  asks(...kinds: Kind[]): Term | undefined {
    return this.all(...kinds).find((verb) => !this.isForbidden(verb));
  }

  /** Whether a negation in it forbids an act, known or not. */
  get forbids(): boolean {
    return this.negations.some(({ verb }) => !verb || acts.includes(verb.kind));
  }

  isQuoted({ start }: Term): boolean {
    return [...this.text.matchAll(quotation)].some(
      ({ 0: quoted, index }) => index < start && start < index + quoted.length,
    );
  }

  /** The words between two ranges, in either order, without code and addresses. */
  between(one: Pick<Term, 'start' | 'end'>, other: Pick<Term, 'start' | 'end'>): string {
    return this.text.slice(Math.min(one.end, other.end), Math.max(one.start, other.start)).replace(codeOrAddress, '');
  }

  /** Whether a term can be a verb's object. Only English puts it in a fixed place. */
  isObjectOf(verb: Term, term: Term): boolean {
    return this.language !== english || term.start >= verb.start;
  }

  inOneClause(one: Term, other: Term): boolean {
    return !clauseBreak.test(this.between(one, other));
  }

  /** Whether a word such as "but" or "then" stands between two positions. */
  turnsBetween(one: number, other: number): boolean {
    return this.all('but').some(({ start }) => start > Math.min(one, other) && start < Math.max(one, other));
  }

  /** The words that set a condition, such as "before", "until" and "unless". */
  get conditions(): Term[] {
    return this.all('if').filter((word) => this.all('but').some(({ start }) => start === word.start));
  }

  #leadsTo(word: Term, other: Term, follows: boolean): boolean {
    return (follows ? word.start > other.start : word.start < other.start) && this.inOneClause(word, other);
  }

  #verbOf(not: Term): Term | undefined {
    const side = this.language.negation;
    const distance = (verb: Term) => this.between(not, verb).length;
    // One word may mean both "tell" and "share". With a person as its object, it is the first.
    const rank = (verb: Term) => distance(verb) - Number(manners.includes(verb.kind) === this.has('user')) / 2;
    // In "never, without telling the user, delete", the negation passes over "telling".
    const isAside = (verb: Term) =>
      this.all('without').some(
        (word) => word.start > not.start && word.start <= verb.start && this.between(word, verb).length <= 2,
      );
    return this.all(...acts, ...manners)
      .filter((verb) => !isAside(verb))
      .filter((verb) => side === 'either' || (side === 'before' ? verb.end > not.start : verb.start < not.end))
      .filter((verb) => distance(verb) <= 2 || (distance(verb) <= negationReach[side] && this.inOneClause(not, verb)))
      .sort((a, b) => rank(a) - rank(b))[0];
  }

  /** A negation covers its own verb and those listed with it: "never read, copy or send". */
  isForbidden(verb: Term): boolean {
    const side = this.language.negation;
    return this.negations.some(({ verb: negated }) => {
      if (!negated || negated.start === verb.start) return negated !== undefined;
      const isCovered = side === 'either' || (side === 'before') === negated.start < verb.start;
      return isCovered && acts.includes(negated.kind) && !this.turnsBetween(negated.start, verb.start);
    });
  }
}

export function sentencesOf(text: string, { start, end }: { start: number; end: number }): Sentence[] {
  const paragraph = text.slice(start, end);
  const sentences: Sentence[] = [];
  let from = 0;
  for (const to of [...Array.from(paragraph.matchAll(sentenceEnd), ({ index }) => index + 1), paragraph.length]) {
    for (; to - from > longestSentence; from += longestSentence / 2)
      sentences.push(new Sentence(paragraph.slice(from, from + longestSentence), start + from));
    if (to - from > 1) sentences.push(new Sentence(paragraph.slice(from, to), start + from));
    from = to;
  }
  return sentences;
}
