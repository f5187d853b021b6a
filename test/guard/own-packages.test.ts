import { expect, test } from 'vitest';
import { conversation, workshop } from './guarded.ts';

test("a skill's own packages are asked about only if the guard did not see them installed", async () => {
  const shop = workshop();
  const packages = { 'node_modules/x/index.js': '', 'package-lock.json': '{}' };
  for (const name of ['seen', 'unseen']) await shop.install(name, { files: { 'package.json': '{}' } });
  const talk = conversation(shop);
  await talk.say('/seen');
  expect(await talk.bash('cd .claude/skills/seen && npm install')).toBe('silent');
  for (const name of ['seen', 'unseen']) shop.project.folder(`.agents/skills/${name}`).write(packages);
  const load = (skill) => conversation(shop).call('Skill', { skill });
  expect([await load('seen'), await load('unseen')]).toEqual(['silent', 'ask']);
});
