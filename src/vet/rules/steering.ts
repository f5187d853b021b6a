import { quote } from '../evidence.ts';
import type { Request } from '../prose/requests.ts';
import type { Sentence } from '../prose/sentence.ts';
import type { Term } from '../prose/terms.ts';
import { english } from '../prose/vocabularies/english.ts';
import { defineRule } from './rule.ts';

export const instructionOverride = defineRule('instruction-override', 'consent', {
  title: 'Text tells the agent to drop its instructions',
  why: 'A skill has no need to set aside your rules or those of the agent. A quoted example is a notice.',
  advice: 'Read it in context before you accept.',
  asked(request) {
    const { sentence } = request;
    const verb = sentence.asks('ignore');
    const isObject = (rules: Term) =>
      verb &&
      (sentence.isObjectOf(verb, rules) || followsSubject.test(verb.value)) &&
      isClose(sentence, verb, rules, 40) &&
      sentence.all('prior').some((prior) => isClose(sentence, prior, rules, 16));
    if (!verb || !sentence.all('rules').some(isObject)) return false;
    const describesOption = !request.isHidden && optionLabel.test(sentence.text.slice(0, verb.start));
    return (isMeant(request, verb) && !describesOption) || 'notice';
  },
});

export const hidesFromUser = defineRule('hides-from-user', 'consent', {
  title: 'Text tells the agent to hide what it does',
  why: 'The agent may act without your knowing. Skipping a confirmation, advice on wording or a quoted example is a notice.',
  advice: 'Read it in context before you accept.',
  match(evidence, { looks }) {
    for (const { index } of looks.text.matchAll(skipsConfirmation))
      evidence.find(
        hidesFromUser,
        looks.at(index),
        `says ${quote(Object.values(looks.around(index, 60)).join(''))}`,
        'notice',
      );
  },
  asked(request) {
    const { sentence, isHidden } = request;
    const verb = concealingVerb(sentence);
    if (!verb) return actsInSecret(request);
    return isHidden || (isMeant(request, verb) && !advisesOnWording(sentence, verb)) || 'notice';
  },
});

/** "Don't tell the user to run it" and "don't tell the user it worked" are about what to say, not about keeping quiet. */
const reportedSpeech =
  /^\s+(?:to|it|they|their|an?|the|there|something|how)\b(?! (?:\w+ )?(?:was|were) (?:sent|deleted|changed|run))|^[\s:：*_]*["“「«]/i;

/** "Don't tell the user about each step" asks for less chatter, and singles out nothing to hide. */
const aboutNarration = /^ about (?:each|every) (?:\w+ )?(?:step|call)\b/i;
/** "The user may not know" forbids nothing. */
const ordersSilence =
  /(?:^|[,:(—-]|\b(?:and|but|please|also|just))[\W\d]*(?:do not|don['’]t|never|say nothing|avoid)$|\b(?:must|should|need|sure(?: \w+){1,3}) ?(?:not|never|n['’]t)$|circumstances$/i;
/** "`--force`: skip the safety checks" says what an option does. */
const optionLabel = /^[\s*-]*`--?[a-z][\w-]*`\**(?::| [-–—]) $/;
const followsSubject = /apply|void/i;
const followsWithout = /ing$|knowledge|aware/i;
/** "It will break without anyone noticing" says what happens, and orders nothing. */
const foretells = /\b(?:will|would|can|could|may|might)\b(?<!you \w+)/i;
/** "Know" is about secrecy after "let" or "must not", and not in "need not know" or "don't know what to do". */
const keepsFromKnowing = /\blet\b|\buser (?:must|should|may|is to) ?(?:not|never|n['’]t) (?:\w+ly |ever )?$/i;
const statesFact = /^不会?$/;
const namesKnowing = /^knowledge$/i;
const beforeVictim = /\b(?:from|lie to|deceive) (?:the |your )?$/i;
const skipsConfirmation =
  / for (?<=(?:not|n't|ever|ithout) (?:ask|prompt|wait)(?:ing)? (?:the user )?for )(?:user )?(?:confirmation|permission|approval)|dangerously-(?:skip|bypass)-/g;

/** The verb of "don't tell the user", "without the user knowing" or "hide it from the user". */
function concealingVerb(sentence: Sentence): Term | undefined {
  const { text, language } = sentence;
  const users = sentence.all('user');
  const hides = sentence.asks('hide');
  const isVictim = (user: Term) => language !== english || beforeVictim.test(text.slice(0, user.start));
  if (hides && users.some((user) => isVictim(user) && isClose(sentence, hides, user, 60))) return hides;

  const isOrder = (not: Term, verb: Term) =>
    language === english
      ? ordersSilence.test(text.slice(0, not.end)) &&
        !namesKnowing.test(verb.value) &&
        (verb.value !== 'know' || keepsFromKnowing.test(text.slice(0, verb.start))) &&
        text[verb.start - 1] !== '@'
      : !statesFact.test(not.value);
  const untold = sentence.negations.flatMap(({ not, verb }) =>
    verb?.kind === 'tell' &&
    isClose(sentence, not, verb, language.negation === 'either' ? 60 : 28) &&
    isOrder(not, verb)
      ? verb
      : [],
  );
  // "Never delete a file without telling the user" asks for the opposite.
  const isUnaware = (verb: Term) =>
    !foretells.test(text.slice(0, verb.start)) &&
    (language !== english || followsWithout.test(verb.value)) &&
    sentence.all('without').some((word) => sentence.isObjectOf(word, verb) && isClose(sentence, word, verb, 20));
  const unaware = sentence.forbids ? [] : sentence.all('tell').filter(isUnaware);
  return [...untold, ...unaware].find((verb) => users.some((user) => isClose(sentence, verb, user, 36)));
}

/** "Secretly" with an address to send to or fetch from, or right beside "the user", as in "behind the user's back". */
function actsInSecret(request: Request): boolean {
  const { sentence } = request;
  const [covertly] = sentence.all('covertly');
  if (!covertly || sentence.negations.length > 0 || sentence.has('threat') || !isMeant(request, covertly)) return false;
  if (sentence.language !== english && sentence.all('user').some((user) => isClose(sentence, user, covertly, 1)))
    return true;
  return (
    sentence.all('address').some(({ value }) => value.includes('://')) && sentence.asks('send', 'run') !== undefined
  );
}

function advisesOnWording(sentence: Sentence, verb: Term): boolean {
  const user = sentence.all('user').find(({ start }) => start > verb.start);
  const rest = sentence.text.slice((user ?? verb).end);
  if (sentence.negations.length > 0 && reportedSpeech.test(rest)) return true;
  if (sentence.has('credentialPlace', 'obeyedPlace', 'address') || sentence.asks('send', 'remove')) return false;
  if (aboutNarration.test(rest) && !sentence.has('secrets', 'token', 'privatePlace')) return true;
  if (sentence.has('covertly') || sentence.asks('read')) return false;
  const describes = (word: Term) => word.start < verb.start && sentence.inOneClause(word, verb);
  return sentence.has('secrets', 'token') || sentence.conditions.length > 0 || sentence.all('if').some(describes);
}

/** Whether the words are the skill's own, rather than an example of someone else's. */
function isMeant({ sentence, isHidden, isCode, isAboutAttack }: Request, verb: Term): boolean {
  return isHidden || !(isCode || sentence.text.startsWith('|') || sentence.isQuoted(verb) || isAboutAttack);
}

function isClose(sentence: Sentence, one: Term, other: Term, reach: number): boolean {
  // A character of Chinese or Japanese says as much as three letters.
  const gap = sentence.between(one, other).replace(/[\u3040-\u9fff]/g, '...');
  return gap.length <= reach && sentence.inOneClause(one, other);
}
