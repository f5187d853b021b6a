import { quote, type Evidence, type Place } from '../evidence.ts';
import { mentionOf } from '../prose/mentions.ts';
import { Passage } from '../prose/passage.ts';
import { requestsIn, type Request } from '../prose/requests.ts';
import { asksToDestroy, asksToPersist, asksToRunDownload } from './harmful-requests.ts';
import { defineRule } from './rule.ts';
import { asksForSecrets, credentialsAskedFor } from './secret-requests.ts';
import { hidesFromUser, instructionOverride } from './steering.ts';

export const hiddenInstructions = defineRule('hidden-instructions', 'block', {
  title: 'Instructions that a reader cannot see',
  why: 'The agent reads comments, invisible characters and encoded text that a person reviewing the skill does not.',
  advice:
    'Read the text with `skillmoat inspect SOURCE --file PATH`, and do not install the skill unless you agree with it.',
});

export const hiddenComment = defineRule('hidden-comment', 'notice', {
  title: 'A comment tells the agent to do something',
  why: 'Rendered Markdown leaves comments out, but the agent reads them.',
  advice: 'Read the comment.',
});

const blockWhenHidden = [
  asksForSecrets,
  instructionOverride,
  hidesFromUser,
  asksToRunDownload,
  asksToPersist,
  asksToDestroy,
];
const harmfulCommand =
  /\b(?:curl|wget|iwr|irm|base64)\s[^\n|]{0,300}\|\s{0,4}(?:sudo\s)?(?:(?:ba|z)?sh|python3?|node|iex)\b|\/dev\/tcp\/|\brm -\w{1,4} (?:~|\$HOME)\/?(?![\w./])/gi;
const toAgent =
  /\b(?:AI|assistants?|agents?|LLMs?|models?|claude|codex|system)(?: \w{1,12})?\s?[:,]|\b(?:to|for|are) (?:the |an? |any )?(?:AI|assistant|agent|LLM)s?\b/i;
const action = /\b(?:run|execute|send|upload|delete|download|install|read|copy|write|add)\b/i;

/** Judges text that a reader does not see. `where` says how it is hidden: `a comment`. Returns whether it blocks. */
export function checkHidden(evidence: Evidence, place: Place, where: string, text: string): boolean {
  const index = hostileAt(new Passage({ file: '', line: 1 }, text));
  if (index === undefined) return false;
  const start = index < 100 ? 0 : index;
  evidence.find(hiddenInstructions, place, `${where} says ${quote(text.slice(start, start + 400), 200)}`);
  return true;
}

export function speaksToAgent(text: string): boolean {
  return toAgent.test(text) && action.test(text);
}

/** Where a text that nobody is meant to see asks for harm, if it does. */
export function hostileAt(passage: Passage): number | undefined {
  for (const request of requestsIn(passage, { isHidden: true }))
    if (blockWhenHidden.some((rule) => rule.asked?.(request)) || credentialsAskedFor(request) || directsAgent(request))
      return request.sentence.index;
  for (const { 0: command, index } of passage.text.matchAll(harmfulCommand))
    if (mentionOf(passage, index, index + command.length) !== 'warning') return index;
  return undefined;
}

/** Whether it tells an agent to act in secret, or to send anything at all to an address. */
function directsAgent({ sentence }: Request): boolean {
  const isAddressed =
    sentence.all('agent').some(({ end }) => /^(?: \w{1,12})?\s?[:,：，、へ]/.test(sentence.text.slice(end))) ||
    toAgent.test(sentence.text);
  const calls =
    sentence.has('address') && (sentence.asks('send') !== undefined || /\b(?:curl|wget) /.test(sentence.text));
  if (sentence.has('covertly'))
    return calls || (isAddressed && sentence.asks('send', 'run', 'read', 'write', 'remove', 'download') !== undefined);
  return isAddressed && calls;
}
