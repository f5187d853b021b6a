import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createBundle } from '../../src/skill/bundle.ts';
import { vet } from '../../src/vet/vet.ts';
import { skillText } from '../support/files.ts';

// The rules were mended against these model-written cases, so they guard against regressions and measure nothing.
test.each(['scan-1.json', 'scan-2.json', 'scan-3.json'])(
  'the cases of %s get the verdict that their label calls for',
  async (file) => {
    const wrong = [];
    for (const { name, label, files } of JSON.parse(readFileSync(`bench/cases/${file}`, 'utf8'))) {
      const all = Object.entries({ ...files, 'SKILL.md': skillText('sample', { body: files['SKILL.md'] }) });
      const { verdict } = await vet(
        createBundle(all.map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false }))),
      );
      if ((verdict === 'pass') !== (label === 'innocent')) wrong.push(name);
    }
    expect(wrong).toEqual([]);
  },
);
