import { printable } from '../../../src/text/printable.ts';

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

export function formatNumber(value: number): string {
  return value.toLocaleString('en');
}
