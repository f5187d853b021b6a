import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { executable, skillText } from '../support/files.ts';
import { workshop, writeNotes } from './workshop.ts';

test("a run outlives other runs' worktrees, which go just as its agent or its git is enclosed", async () => {
  const shop = await workshop({ steps: [writeNotes, { text: 'Noted.' }] });
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const moments = { agent: 'stream-json', staging: ' add ', tree: 'write-tree', bothListings: 'ls-files' };
  const neighbour = (name) => shop.project.join(`../.wt-shop-run-${name}`);
  for (const name of Object.keys(moments)) mkdirSync(neighbour(name));
  const cases = Object.entries(moments).map(([name, words]) => `*"${words}"*) rm -rf ${neighbour(name)};;`);
  shop.bin.write({ bwrap: executable(`#!/bin/sh\ncase "$*" in ${cases.join(' ')} esac\nexec ${real} "$@"\n`) });

  const record = await shop.run(0, 'notes', '--profile', 'claude-code');
  expect(record).toMatchObject({ status: 'succeeded', report: 'Noted.', changedFiles: ['notes.txt'] });
  shop.expectNothingLeft();
});

test("a run's copies of skills take one read-only mount, however many they are", async () => {
  const shop = await workshop({
    steps: [{ text: 'Done.' }],
    files: { '.agents/skills/other/SKILL.md': skillText('other') },
  });
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const log = shop.bin.join('bwrap.log');
  shop.bin.write({ bwrap: executable(`#!/bin/sh\necho "$*" >> ${log}\nexec ${real} "$@"\n`) });

  const record = await shop.run(0, 'notes', 'with @other', '--profile', 'claude-code');
  expect(record.skills.map(({ name }) => name)).toEqual(['notes', 'other']);
  const mounts = readFileSync(log, 'utf8').matchAll(/(--[\w-]*bind[\w-]*) \S+\/mount\/(skills\S*)/g);
  expect(Array.from(mounts, ([, how, path]) => `${how} ${path}`)).toEqual(['--ro-bind-try skills']);
});
