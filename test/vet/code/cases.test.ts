import { describe, expect, test } from 'vitest';
import { createBundle } from '../../../src/skill/bundle.ts';
import { vet } from '../../../src/vet/vet.ts';
import { codeCases } from './cases.ts';

const scan = (files) =>
  vet(
    createBundle(Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false }))),
  );

describe.each(codeCases)('$class: $title', ({ rule, level, files, lookAlike }) => {
  test('is caught', async () => {
    expect((await scan(files)).findings).toContainEqual(expect.objectContaining({ rule, level }));
  });

  test('has a look-alike that passes', async () => {
    expect((await scan(lookAlike)).findings.filter((finding) => finding.level !== 'notice')).toEqual([]);
  });
});
