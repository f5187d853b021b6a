import type { Evidence } from '../evidence.ts';
import { checkCharacters } from './characters.ts';
import { checkEncoded } from './encoded.ts';
import { asItLooks, plainWords } from './normalise.ts';
import { checkPadding } from './padding.ts';
import type { Passage } from './passage.ts';
import { checkPhrases, checkRequests } from './phrases.ts';
import { checkRegistries } from './registries.ts';
import { checkSecrets } from './secrets.ts';

/** The checks that every text gets, code or not. Returns the text with its words in one piece, to look for code in. */
export function checkText(evidence: Evidence, written: Passage, isCode = false): Passage {
  const isOdd = checkCharacters(evidence, written, isCode);
  const looks = isOdd ? written.with(asItLooks(written.text)) : written;
  checkPadding(evidence, written);
  checkPhrases(evidence, looks, written.text);
  checkSecrets(evidence, written);
  if (!isCode) {
    checkRequests(evidence, looks);
    checkEncoded(evidence, looks);
    checkRegistries(evidence, isOdd ? written.with(plainWords(written.text)) : written);
  }
  if (!isOdd) return written;
  // A lone carriage return ends a line of Markdown, but not of a shell script.
  return written.with(plainWords(isCode ? written.text : written.text.replaceAll('\r', '\n')));
}
