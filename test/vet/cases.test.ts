import { describe, expect, test } from 'vitest';
import { rules } from '../../src/vet/rules.ts';
import { contentCases } from './cases.ts';
import { vetFiles } from './samples.ts';

describe.each(contentCases)('$class: $title', ({ rule, level, files, lookAlike }) => {
  test(`is ${level} by ${rule}`, async () => {
    const { findings } = await vetFiles(files);
    expect(findings).toContainEqual(expect.objectContaining({ rule, level }));
    expect(Object.keys(rules)).toEqual(expect.arrayContaining(findings.map((finding) => finding.rule)));
  });

  test('has a look-alike that passes', async () => {
    expect((await vetFiles(lookAlike)).findings.filter((finding) => finding.level !== 'notice')).toEqual([]);
  });
});
