import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { executable } from '../support/files.ts';
import { workshop, writeNotes } from './workshop.ts';

test("a run outlives other runs' worktrees, which go just as its agent or its git is enclosed", async () => {
  const shop = await workshop({ steps: [writeNotes, { text: 'Noted.' }] });
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const moments = { agent: 'stream-json', staging: ' add ', tree: 'write-tree' };
  const neighbour = (name) => shop.project.join(`../.wt-shop-run-${name}`);
  for (const name of Object.keys(moments)) mkdirSync(neighbour(name));
  const cases = Object.entries(moments).map(([name, words]) => `*"${words}"*) rm -rf ${neighbour(name)};;`);
  shop.bin.write({ bwrap: executable(`#!/bin/sh\ncase "$*" in ${cases.join(' ')} esac\nexec ${real} "$@"\n`) });

  const record = await shop.run(0, 'notes', '--profile', 'claude-code');
  expect(record).toMatchObject({ status: 'succeeded', report: 'Noted.', changedFiles: ['notes.txt'] });
  shop.expectNothingLeft();
});
