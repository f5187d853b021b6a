import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createBundle } from '../../src/skill/bundle.ts';
import { licenceOf } from '../../src/skill/licence.ts';

const mit = readFileSync('LICENSE', 'utf8');
const apache = readFileSync('node_modules/@sigstore/core/LICENSE', 'utf8');

function spdxOf(declared, files = {}) {
  const all = {
    'SKILL.md': `---\nname: a\ndescription: b\n${declared ? `license: ${declared}\n` : ''}---\n`,
    ...files,
  };
  const entries = Object.entries(all).map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false }));
  return licenceOf(createBundle(entries)).spdx;
}

test.each([
  ['MIT', 'MIT'],
  ['mit license', 'MIT'],
  ['Apache License, Version 2.0', 'Apache-2.0'],
  ['cc-by-4.0 and apache-2.0', 'CC-BY-4.0 AND Apache-2.0'],
  ['(MIT OR ISC) AND 0BSD', '(MIT OR ISC) AND 0BSD'],
  ['BSD', undefined],
  ['Proprietary', undefined],
  ['MIT for personal use', undefined],
  ['MIT AND', undefined],
  [undefined, undefined],
])('the frontmatter %s gives %s', (declared, spdx) => expect(spdxOf(declared)).toBe(spdx));

test('a standard text gives its id, however it was saved', () => {
  expect(spdxOf(undefined, { LICENSE: mit })).toBe('MIT');
  expect(spdxOf(undefined, { 'LICENCE.md': `\ufeff${mit.replaceAll('\n', '\r\n')}` })).toBe('MIT');
  expect(spdxOf('Complete terms in LICENSE.txt', { 'LICENSE.txt': apache })).toBe('Apache-2.0');
  expect(spdxOf(undefined, { LICENSE: apache.split('APPENDIX')[0] })).toBe('Apache-2.0');
});

test('changed terms, and claims that disagree, give no id', () => {
  expect(spdxOf(undefined, { LICENSE: `${mit}\nNo commercial use.` })).toBeUndefined();
  expect(spdxOf(undefined, { LICENSE: `${apache}\nNo commercial use.` })).toBeUndefined();
  expect(spdxOf(undefined, { LICENSE: mit, COPYING: apache })).toBeUndefined();
  expect(spdxOf('MIT', { LICENSE: apache })).toBeUndefined();
  expect(spdxOf('Proprietary', { LICENSE: mit })).toBeUndefined();
});
