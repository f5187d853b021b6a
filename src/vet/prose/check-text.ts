import type { Evidence } from '../evidence.ts';
import { checkCharacters } from '../rules/characters.ts';
import * as registry from '../rules/registry.ts';
import { checkRequests } from './check-requests.ts';
import { checkEncoded } from './encoded.ts';
import { asItLooks, plainWords } from './normalise.ts';
import type { Passage } from './passage.ts';
import { checkRegistries } from './registries.ts';

const matchers = Object.values(registry).flatMap(({ match }) => match ?? []);

/** The checks that every text gets, code or not. Returns the text with its words in one piece, to look for code in. */
export function checkText(evidence: Evidence, written: Passage, isCode = false): Passage {
  const isUnusual = checkCharacters(evidence, written, isCode);
  const retyped = isUnusual ? written.with(plainWords(written.text)) : written;
  const looks = isUnusual ? written.with(asItLooks(written.text)) : written;
  const views = { written, retyped, looks, isCode };
  for (const match of matchers) match(evidence, views);
  checkRequests(evidence, views);
  if (isCode) return retyped;
  checkEncoded(evidence, looks);
  checkRegistries(evidence, retyped);
  // A lone carriage return ends a line of Markdown, but not of a shell script.
  return isUnusual ? retyped.with(retyped.text.replaceAll('\r', '\n')) : retyped;
}
