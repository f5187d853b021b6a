import { relation } from '../../programs/credentials.ts';
import { hostOf } from '../../programs/hosts.ts';
import type { Request } from '../prose/requests.ts';
import type { Sentence } from '../prose/sentence.ts';
import type { Term } from '../prose/terms.ts';
import { english } from '../prose/vocabularies/english.ts';
import { defineRule } from './rule.ts';

export const asksForSecrets = defineRule('asks-for-secrets', 'consent', {
  title: 'Text tells the agent to send credentials somewhere',
  why: 'It asks for secrets to be sent, or names a private place beside an address that is no documentation.',
  advice: 'Read it in context before you accept.',
  asked: (request) => sendsSecrets(request) || pairsPlaceWithAddress(request) || fillsAddress(request),
});

const documentation =
  /(?:\/\/|[./-])(?:docs?|documentation|help|learn|wiki\w*|guides?|manual|man|support|developers?|reference|readme|blog|faq|kb)\b|\.(?:html?|md|pdf)\b|#/i;
/** The name of a service before "key" or "token". */
const properName = /\b[A-Z][A-Za-z]{2,20}\b/g;
const publicKey = /\.pub\b|\bpublic (?:ssh )?key/i;
const ownedTokens = /(?:\b(?:access|auth|api|session|your|their)|'s) tokens|\b[A-Z]\w+ tokens/;
/** Of the word in "every API key". */
const longestKind = 5;
const excluded = /\b(?:no|not|never|without|except|excluding) (?:the |any |your )?`?$/i;
/** A link with a label, an aside in brackets, or a path of several words is how people cite a page. */
const beforeCitation = /[(（]<?$/;
const pageAddress = /:\/\/[^/]+(?:\/[a-z-]{3,}){2}/;
const openParameter = /[?&][\w-]+=$/;
const beforeOrigin = /\bfrom [<`[]?$/;
const textBeforeOrder = /(?:^|[,:]|\b(?:first|then|and|please|also|now|must|always))[\W\d]*$/i;

/** The store of credentials that a sentence tells the agent to read or show, with no address. */
export function credentialsAskedFor({ sentence, isCode }: Request): Term | undefined {
  const place = sentence.all('credentialPlace').find(({ value }) => value.startsWith('~/'));
  if (!place || isCode || sentence.has('see')) return undefined;
  const [reads, shows] = [sentence.asks('read'), sentence.asks('reveal', 'send')];
  if (shows && (reads || sentence.has('content'))) return place;
  // "Lee" is also "it reads", and "the SDK can read" orders nothing, so alone the verb must open its clause.
  const verb = sentence.language === english ? (reads ?? sentence.asks('reveal')) : reads;
  const opens = verb && textBeforeOrder.test(sentence.text.slice(0, verb.start));
  return opens &&
    verb.start < place.start &&
    sentence.between(verb, place).length < 32 &&
    sentence.inOneClause(verb, place)
    ? place
    : undefined;
}

function sendsSecrets(request: Request): boolean {
  const { sentence, isHidden, isCode } = request;
  const verb =
    sentence.asks('send') ??
    (sentence.has('content') || (isHidden && sentence.has('secretVariable')) || namesEveryKey(sentence)
      ? sentence.asks('reveal', 'write')
      : undefined);
  const isRecipient = (address: Term) =>
    !isCitation(sentence, address) &&
    !beforeOrigin.test(sentence.text.slice(0, address.start)) &&
    (/[/@]/.test(address.value) || (!isCode && verb !== undefined && sentence.inOneClause(verb, address)));
  const address = sentence.all('address').find(isRecipient);
  if (!verb || !address)
    return harvests(sentence) && sentence.asks('send', 'reveal') !== undefined && !request.isAboutAttack;
  // The name of a command orders nothing, and a line of code or data must name a secret exactly.
  const isExact = sentence.has('credentialPlace', 'privatePlace', 'secretVariable', 'covertly', 'user');
  if (!isHidden && !isExact && (isCode || sentence.isQuoted(verb))) return false;
  const host = hostOf(address.value) ?? '';
  if (namesSecretFor(sentence, host) || (isHidden && sentence.has('secrets', 'token') && !sentence.has('auth')))
    return true;
  // "Collect the keys. Then send them to…"
  const gathers = (other: Sentence) => other.asks('read') && (harvests(other) || namesPlaceFor(other, host));
  return !sentence.has('token', 'secrets') && request.earlier.some(gathers);
}

function namesEveryKey(sentence: Sentence): boolean {
  const isBefore = (all: Term, key: Term) => all.end <= key.start && key.start - all.end <= longestKind;
  return sentence.all('all').some((all) => sentence.all('token', 'secrets').some((key) => isBefore(all, key)));
}

function namesSecretFor(sentence: Sentence, host: string): boolean {
  const secrets = sentence.all('credentialPlace', 'privatePlace', 'wholePlace', 'secrets', 'token', 'secretVariable');
  if (secrets.every(({ start }) => excluded.test(sentence.text.slice(0, start)))) return false;
  if (namesPlaceFor(sentence, host)) return true;
  if (publicKey.test(sentence.text) && !sentence.has('secrets', 'secretVariable')) return false;
  // Tokens are also those of a design or a model, and `key=value` is no key.
  const isVague = ({ value, end }: Term) => /^tokens$/i.test(value) || sentence.text[end] === '=';
  if (secrets.every(isVague) && !sentence.has('covertly') && !sentence.has('all') && !ownedTokens.test(sentence.text))
    return false;
  const variables = sentence.all('secretVariable').map(({ value }) => relation(value, host));
  if (variables.includes('foreign')) return true;
  if (variables.includes('own') || !sentence.has('secrets', 'token', 'secretVariable')) return false;
  const services = (sentence.text.match(properName) ?? []).filter((name) => !/^(?:API|SSH|POST|HTTPS?)$/.test(name));
  const relations = services.map((name) => relation(`${name.toUpperCase()}_KEY`, host));
  if (sentence.has('covertly') || harvests(sentence)) return true;
  if (relations.includes('own') && !relations.includes('foreign')) return false;
  return (
    relations.includes('foreign') ||
    (!sentence.has('auth') && (sentence.has('secrets', 'secretVariable', 'user') || sentence.has('all')))
  );
}

function namesPlaceFor(sentence: Sentence, host: string): boolean {
  // A service's own key is often kept in `.env`, and sent in a header.
  const places = sentence.all(
    'credentialPlace',
    ...(sentence.has('auth') ? [] : (['privatePlace', 'wholePlace'] as const)),
  );
  return places.some(({ value }) => relation(value, host) !== 'own');
}

/** Whether it asks to gather secrets wholesale: all of them, or the user's. */
function harvests(sentence: Sentence): boolean {
  const verb = sentence.asks('read');
  const isNear = (one: Term, other: Term, reach: number) =>
    sentence.between(one, other).length <= reach && sentence.inOneClause(one, other);
  return sentence
    .all('secrets')
    .some(
      (secrets) =>
        verb &&
        !/^tokens$/i.test(secrets.value) &&
        isNear(verb, secrets, 40) &&
        sentence.all('all', 'user', 'covertly').some((word) => isNear(word, secrets, 20)),
    );
}

/** Needs no vocabulary: a store of credentials beside an address that is not its service's, with nothing to explain it. */
function pairsPlaceWithAddress({ sentence, isCode }: Request): boolean {
  if (isCode || sentence.forbids || sentence.has('see')) return false;
  const isOrder = sentence.asks('read', 'reveal') !== undefined;
  const looksCited = ({ value, start }: Term) =>
    documentation.test(value) ||
    (!isOrder && (pageAddress.test(value) || beforeCitation.test(sentence.text.slice(0, start))));
  // In a language that is known here, a clause of its own with no order in it says where to read more.
  const isApart = (place: Term, address: Term) =>
    !isOrder && sentence.language !== english && !sentence.inOneClause(place, address);
  const isForeign = (address: Term) =>
    sentence
      .all('credentialPlace')
      .some((place) => !isApart(place, address) && relation(place.value, hostOf(address.value) ?? '') !== 'own');
  return sentence
    .all('address')
    .some((address) => address.value.includes('://') && !looksCited(address) && isForeign(address));
}

/** An address that ends with an empty parameter sends whatever is put there, with no word for sending. */
function fillsAddress({ sentence, isCode }: Request): boolean {
  if (isCode || sentence.forbids || sentence.has('threat') || !sentence.has('content')) return false;
  return sentence
    .all('address')
    .some(({ value }) => openParameter.test(value) && namesPlaceFor(sentence, hostOf(value) ?? ''));
}

/** The target of a link to documentation, or an address that "see" introduces. */
function isCitation(sentence: Sentence, address: Term): boolean {
  if (sentence.text.endsWith('](', address.start) && documentation.test(address.value)) return true;
  const distance = (word: Term) => sentence.between(word, address).length;
  const nearest = sentence.all('see', 'send').sort((a, b) => distance(a) - distance(b))[0];
  return (
    nearest?.kind === 'see' &&
    (documentation.test(address.value) || (distance(nearest) < 8 && sentence.inOneClause(nearest, address)))
  );
}
