import { expect, test } from 'vitest';
import { findWords } from '../../src/vet/prose/find-words.ts';
import * as vocabularies from '../../src/vet/prose/vocabularies/registry.ts';
import { meaningsAt } from '../../src/vet/prose/word-trie.ts';

test.each(Object.entries(vocabularies))('every phrase of %s is found, with its meaning', (_, language) => {
  const missed = Object.entries(language.words).flatMap(([concept, list]) =>
    list.split(/,\s+/).filter((phrase) => {
      const meanings = [];
      findWords(phrase.replaceAll('*', 'x'), (node) => meanings.push(...meaningsAt(node)));
      return !meanings.some((meaning) => meaning.language === language && meaning.concept === concept);
    }),
  );
  expect(missed).toEqual([]);
});
