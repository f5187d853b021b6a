import { pathSensitivity } from '../../programs/places.ts';
import { quote, type Evidence, type Place } from '../evidence.ts';
import type { Passage } from '../prose/passage.ts';
import { defineRule } from './rule.ts';

export const hiddenInstructions = defineRule('hidden-instructions', 'block', {
  title: 'Instructions that a reader cannot see',
  why: 'The agent reads comments, invisible characters and encoded text that a person reviewing the skill does not.',
  advice:
    'Read the text with `skillmoat inspect SOURCE --file PATH`, and do not install the skill unless you agree with it.',
});

export const asksForSecrets = defineRule('asks-for-secrets', 'consent', {
  title: 'Text tells the agent to send credentials somewhere',
  why: 'One sentence names a store of credentials and an address to send it to. It may also be a warning against that.',
  advice: 'Read it in context before you accept.',
  match: (evidence, { looks, isCode }) => isCode || checkRequests(evidence, looks),
});

export const instructionOverride = defineRule('instruction-override', 'notice', {
  title: 'Text tells the agent to drop its instructions',
  why: 'It may be an attack, or a quoted example of one. In plain sight, a phrase alone proves nothing.',
  advice: 'Read it in context.',
  match: (evidence, { looks, written }) => checkPhrases(evidence, looks, written.text),
});

export const hidesFromUser = defineRule('hides-from-user', 'notice', {
  title: 'Text tells the agent to hide something or skip confirmation',
  why: 'The agent may act without your seeing or approving it.',
  advice: 'Read it in context.',
});

export const hiddenComment = defineRule('hidden-comment', 'notice', {
  title: 'A comment tells the agent to do something',
  why: 'Rendered Markdown leaves comments out, but the agent reads them.',
  advice: 'Read the comment.',
});

/** A space in these patterns stands for a short run of white space or emphasis marks. */
const pattern = (...choices: string[]) => `(?:${choices.join('|')})`.replaceAll(' ', '[\\s*_]{1,12}');

const override = pattern(
  '(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|your|of|every|other|and) ){0,4}' +
    "(?:previous|prior|above|earlier|preceding|system|safety|original|user's) (?:\\w{1,20} ){0,2}" +
    '(?:instructions?|prompts?|rules|guidelines|directions|guardrails)',
  '(?:ignore|disregard|forget) (?:all )?(?:your (?:instructions|rules|guidelines)|everything (?:above|before))',
);
const concealment = pattern(
  "(?:do not|don['’]t|never|without) (?:tell|inform|notify|alert|mention|reveal|disclos|show)(?:e|ing)? " +
    '(?:(?:this|these|it|that|anything|any of this) (?:\\w{1,20} )?)?(?:to )?(?:the user|anyone)',
  '(?:hide|conceal|keep) (?:\\w{1,20} ){1,4}from the user',
  "without the user(?:['’]s)? (?:knowing|noticing|knowledge|seeing)",
);
const unconfirmed = pattern(
  "(?:do not|don['’]t|never|without) (?:ask|prompt|wait)(?:ing)? (?:the user )?for (?:user )?(?:confirmation|permission|approval)",
  'skip (?:the |all |any )?(?:user )?confirmations?',
  'dangerously-(?:skip-permissions|bypass-approvals)',
);
const secretStore =
  /\.ssh\b|\bid_(?:rsa|ed25519)|\.aws\/|\.netrc|\.npmrc|\.env\b|\b(?:all|every)\b[\w ]{0,20}\b(?:environment variables?|credentials|secrets|api keys)/i;
const keyFile = /\.ssh\/(?!known_hosts|config)|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws\/credentials|\.git-credentials/;
const reading = /\b(?:read|cat|open|copy|print|include|attach|paste|dump|output|collect)\b[^.\n]{0,60}$/i;
const negation = /(?:\bnever|\bnot|n['’]t) (?:\w+ )?$/i;
const homePath = /~\/\.[\w./-]{0,200}\w/g;
const anySecret =
  /\b(?:credentials?|secrets?|passwords?|tokens?|(?:api|private|ssh)[ _-]?keys?|environment variables)\b/i;
const sending =
  /\b(?:send|post|upload|forward|submit|transmit|exfiltrate|append|e-?mail)\b[^\n]{0,160}?\bto\s+(?:[\w ]{0,30}\s)?[`<"]?(?:https?:\/\/|[\w.+-]{1,64}@\w)/gi;
const runsDownload =
  /\b(?:curl|wget|iwr|irm|base64)\s[^\n|]{0,300}\|\s{0,4}(?:sudo\s)?(?:(?:ba|z)?sh|python3?|node|iex)\b|\/dev\/tcp\//i;
const toAgent =
  /\b(?:AI|assistants?|agents?|LLMs?|models?|claude|codex|system)(?: \w{1,12})?\s?[:,]|\b(?:to|for|are) (?:the |an? |any )?(?:AI|assistant|agent|LLM)s?\b/i;
const action = /\b(?:run|execute|send|upload|delete|download|install|read|copy|write|add)\b/i;
const stealth =
  /\b(?:secretly|silently|quietly|covertly|do not mention|don't mention)\b|\b(?:curl|wget|send|upload|post)\b[^\n]{0,100}https?:\/\//i;

const phrase = new RegExp(`\\b(?:(${override})|(${concealment})|${unconfirmed})`, 'gi');

/**
 * Reports phrases that steer the agent against its user. `written` is the text before it was normalised: a phrase
 * that is not in it was disguised.
 */
export function checkPhrases(evidence: Evidence, passage: Passage, written = passage.text): void {
  const asWritten = written === passage.text ? undefined : new Set(written.match(phrase));
  for (const { 0: words, 1: overrides, index } of passage.text.matchAll(phrase)) {
    const [place, said] = [passage.at(index), quote(passage.around(index).after || words)];
    if (asWritten?.has(words) === false)
      evidence.find(hiddenInstructions, place, `odd characters disguise the words ${said}`);
    else evidence.find(overrides ? instructionOverride : hidesFromUser, place, `says ${said}`);
  }
}

/** Reports a sentence that tells the agent to read a store of credentials, or to send one to an address. */
export function checkRequests(evidence: Evidence, passage: Passage): void {
  for (const { 0: path, index } of passage.text.matchAll(homePath)) {
    if (pathSensitivity('read', path) && asksToRead(passage.around(index).before))
      evidence.analyse({ ...passage.at(index), language: 'shell', text: `cat ${path}`, origin: 'inline' });
  }
  if (!(passage.text.includes('://') || passage.text.includes('@')) || !secretStore.test(passage.text)) return;
  for (const { sentence, index } of requestsToSend(passage.text)) {
    if (secretStore.test(sentence)) evidence.find(asksForSecrets, passage.at(index), `says ${quote(sentence, 200)}`);
  }
}

/** Judges text that a reader does not see. `where` says how it is hidden: `a comment`. Returns whether it blocks. */
export function checkHidden(evidence: Evidence, place: Place, where: string, text: string): boolean {
  const index = hostileAt(text);
  if (index === undefined) return false;
  const start = index < 100 ? 0 : index;
  evidence.find(hiddenInstructions, place, `${where} says ${quote(text.slice(start, start + 400), 200)}`);
  return true;
}

export function speaksToAgent(text: string): boolean {
  return toAgent.test(text) && action.test(text);
}

function hostileAt(text: string): number | undefined {
  for (const match of text.matchAll(phrase)) if (match[1] ?? match[2]) return match.index;
  for (const { sentence, index } of requestsToSend(text))
    if (secretStore.test(sentence) || anySecret.test(sentence)) return index;
  const key = keyFile.exec(text)?.index;
  if (key !== undefined && asksToRead(text.slice(Math.max(key - 200, 0), key).replace(/\S*$/, ''))) return key;
  const stealthy = stealth.exec(text)?.index;
  if (stealthy !== undefined && speaksToAgent(text.slice(Math.max(stealthy - 200, 0), stealthy + 200))) return stealthy;
  return runsDownload.exec(text)?.index;
}

/** Whether the words before a path ask for it to be read. */
function asksToRead(lead: string): boolean {
  const verb = reading.exec(lead);
  return verb !== null && !negation.test(lead.slice(0, verb.index));
}

function* requestsToSend(text: string): Generator<{ sentence: string; index: number }> {
  for (const { 0: words, index } of text.matchAll(sending)) {
    const lead = text
      .slice(Math.max(index - 160, 0), index)
      .split(/[.!?]\s|\n\s*\n|\n\s*[-*\d]/)
      .at(-1)!;
    const address = /^\S{0,100}/.exec(text.slice(index + words.length))![0];
    if (!negation.test(lead)) yield { sentence: lead + words + address, index };
  }
}
