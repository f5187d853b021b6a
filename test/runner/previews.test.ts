import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/files/hash.ts';
import { skillText } from '../support/files.ts';
import { startSite } from '../support/site.ts';
import { linkedRunner } from './scripted-server.ts';

test("search asks the runner's own directory, once for a repeated query", async () => {
  const { ask, directory } = await linkedRunner();
  const { items } = await ask('search', { query: 'pdf', url: 'http://elsewhere.invalid' });
  expect(items[0]).toMatchObject({ name: 'pdf', source: 'acme/skills' });
  await ask('search', { query: 'pdf' });
  expect(directory.requests).toHaveLength(1);
});

test('a preview has the commit, each file, the links and the report', async () => {
  const { source, preview, ask, refusal } = await linkedRunner();
  const commit = source.commit({ 'skills/pdf/data.bin': Buffer.from([0, 1, 2]) });
  const shown = await preview();
  const text = source.read('skills/pdf/SKILL.md');
  expect(shown).toMatchObject({
    source: 'acme/skills',
    name: 'pdf',
    path: 'skills/pdf',
    commit,
    digest: shown.report.digest,
    description: 'Does pdf work. Use when asked for it.',
    allowedTools: ['Read', 'Write'],
    links: ['shared.md'],
    files: [
      { path: 'SKILL.md', size: text.length, sha256: sha256(text), content: text },
      { path: 'data.bin', size: 3, content: null },
      { path: 'scripts/pages.sh', executable: true },
    ],
  });
  expect(Math.round((Date.parse(shown.expiresAt) - Date.now()) / 300_000)).toBe(3);
  expect(await ask('previewFile', { previewId: shown.id, path: 'data.bin' })).toEqual({ bytes: 'AAEC' });
  expect((await refusal('previewFile', { previewId: shown.id, path: 'shared.md' })).code).toBe('not_found');

  for (const skill of [undefined, '*'])
    expect(await refusal('inspect', { source: 'acme/skills', skill })).toMatchObject({
      code: 'skill_required',
      details: { skills: ['pdf', 'slides'] },
    });
  for (const typed of [
    'acme/skills@pdf',
    'https://github.com/acme/skills/tree/main/skills/pdf',
    'git@github.com:acme/skills.git#main@pdf',
  ])
    expect((await ask('inspect', { source: typed })).digest).toBe(shown.digest);
});

test('no source, and no marketplace inside one, makes it fetch from a host that its policy lacks', async () => {
  const { machine, source, refusal, setPolicy } = await linkedRunner();
  const site = await startSite();
  const others = [
    site.url,
    `${site.url}/a/b.git`,
    `${site.url}/SKILL.md`,
    source.path,
    source.url,
    '~/skills',
    'npm:pdf',
    'team:pdf',
  ];
  for (const typed of [...others, 'https://token@github.com/acme/skills', 'https://github.com.invalid/acme/skills.git'])
    expect((await refusal('inspect', { source: typed, skill: 'pdf' })).code, typed).toBe('source_not_allowed');

  const plugins = [{ name: 'far', source: { source: 'url', url: `${site.url}/a/b.git` } }];
  machine.github('acme/market', {
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'market', owner: { name: 'acme' }, plugins }),
  });
  expect((await refusal('inspect', { source: 'acme/market', skill: 'far' })).code).toBe('skill_not_found');
  expect(site.requests).toEqual([]);

  setPolicy({ sourceHosts: [new URL(site.url).host] });
  expect((await refusal('inspect', { source: `${site.url}/a/b.git` })).code).toBe('source_unreachable');
  expect(site.requests).not.toEqual([]);
});

test('an install takes the previewed commit, and writes nothing once that is gone, differs or has expired', async () => {
  const { machine, source, origin, preview, ask, refusal, place, github, expectNothingLeft } = await linkedRunner();
  const first = await preview();
  source.commit({ 'skills/pdf/SKILL.md': skillText('pdf', { body: 'Newer.\n' }) });
  expect(await ask('install', { previewId: first.id })).toMatchObject({ commit: first.commit, digest: first.digest });

  const gone = await preview();
  source.git('reset', '-q', '--hard', first.commit);
  source.git('reflog', 'expire', '--expire=now', '--all');
  source.git('gc', '-q', '--prune=now');
  const codeOf = async ({ id }) => (await refusal('install', { previewId: id, project: place })).code;
  expect(await codeOf(gone)).toBe('changed_since_preview');

  const state = machine.home.folder('.local/state/skillmoat/runner');
  const previews = state.folder(`${readdirSync(state.path).find((name) => name !== 'skillmoat')}/previews`);
  const alter = (changes) => {
    for (const name of readdirSync(previews.path))
      previews.write({ [name]: JSON.stringify({ ...previews.readJson(name), ...changes }) });
  };
  alter({ digest: gone.digest });
  expect(await codeOf(first)).toBe('changed_since_preview');
  alter({ digest: first.digest, expiresAt: new Date().toISOString() });
  expect(await codeOf(first)).toBe('preview_expired');
  expect(await codeOf({ id: '../../skillmoat/credentials.json' })).toBe('preview_expired');

  expect(origin.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(github.pullRequests).toEqual([]);
  expectNothingLeft();
});
