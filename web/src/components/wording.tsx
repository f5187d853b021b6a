import { printable } from '../../../src/text/printable.ts';
import { withCommas } from '../../../src/text/wording.ts';

/** Our own wording, in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  return printable(text)
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

/** The API words its messages for a terminal, without a capital or a full stop. */
export function sentence(text: string): string {
  const capitalised = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(text) ? capitalised : `${capitalised}.`;
}

const codeWords = new Map([
  ['invalid_payload', 'its payload does not fit the fields'],
  ['trigger_disabled', 'the trigger was off'],
  ['budget_exceeded', 'a budget was used up'],
  ['rate_limited', 'too many runs'],
  ['forbidden', 'its owner may not run this'],
  ['not_runnable', 'policy forbids running the skill'],
  ['not_invited', 'not a member'],
]);

/** A refusal of which only the code was kept. */
export function codeInWords(code: string): string {
  return codeWords.get(code) ?? code.replaceAll('_', ' ');
}

export function formatNumber(value: number): string {
  return Number.isSafeInteger(value) ? withCommas(value) : value.toLocaleString('en');
}
