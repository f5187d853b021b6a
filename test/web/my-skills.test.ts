import { join as joinPath } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { accessibilityFaults, fillIn, shows, useDialog } from '../support/browser.ts';
import { executable, skillText, writeTree } from '../support/files.ts';
import { skillArchive } from '../support/server.ts';
import { join } from './sample-team.ts';
import { button, link, main, sharedSite, toast } from './site.ts';

const site = sharedSite();

const folder = (name, files) => writeTree(joinPath(site.machine.root, name), files);
const chooseFolder = (page, path) => page.locator('input[webkitdirectory]').setInputFiles(path);
const chooseFile = (page, name, content) =>
  page
    .locator('input[accept]')
    .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

test('a folder is uploaded without its secrets and litter, read back, submitted and deleted', async () => {
  const member = await join(site.team, 'Owner');
  const path = folder('Any Name', {
    'SKILL.md': skillText('notes'),
    'scripts/run.sh': executable('#!/bin/sh\necho ready\n'),
    'références/é.md': 'accents',
    '.gitignore': 'local.json\n',
    'local.json': '{}',
    '.env': 'KEY=made-up',
    '.git/HEAD': 'ref: refs/heads/main',
    '.DS_Store': 'litter',
  });
  const page = await site.visit('/my-skills', member);
  await button(page, 'Upload a skill').click();
  await chooseFolder(page, path);
  await shows(page.getByRole('dialog'), '4 files', '.DS_Store, .env, .git/, local.json');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Upload').click();
  await shows(toast(page), 'Uploaded notes v1');
  const { files, executables } = await member.api.getAccountSkill({ params: { name: 'notes' } });
  expect(files.map((file) => file.path)).toEqual(['.gitignore', 'SKILL.md', 'références/é.md', 'scripts/run.sh']);
  expect(executables).toEqual(['scripts/run.sh']);

  await link(page, 'notes').click();
  await page.getByRole('link', { name: 'é.md' }).click();
  await shows(page.locator('.lines'), 'accents');
  await useDialog(page, 'Submit');
  await shows(main(page), 'No admin has reviewed this version yet');
  await useDialog(page, 'Withdraw');
  await shows(main(page), 'Its author withdrew this version', 'Its files have been deleted');

  await page.goto('/my-skills/notes');
  await useDialog(page, 'Delete');
  await shows(main(page), 'You have no skills here yet');
});

test('an archive is listed and filtered before any of it is sent', async () => {
  const member = await join(site.team, 'Zipper');
  const files = { 'SKILL.md': skillText('zipped'), '.env': 'A=b', '.gitignore': 'out/', 'out/a': '', run: 'echo' };
  const entries = Object.entries(files).map(([path, text]) => [
    `zipped/${path}`,
    [Buffer.from(text), { os: 3, attrs: (path === 'run' ? 0o100755 : 0o100644) << 16 }],
  ]);
  const page = await site.visit('/my-skills', member);
  await button(page, 'Upload a skill').click();
  await chooseFile(page, 'any.zip', zipSync(Object.fromEntries(entries)));
  await shows(page.getByRole('dialog'), '.gitignore, SKILL.md, run', '.env, out/');
  const answer = page.waitForResponse('**/account/skills/zipped');
  await button(page, 'Upload').click();
  expect(await (await answer).json()).toMatchObject({ fileCount: 3, executables: ['run'], leftOut: [] });
});

test('a dropped folder is submitted to the directory', async () => {
  const path = folder('dropped', {
    'SKILL.md': skillText('dropped'),
    'deep/er/note.md': 'note',
    'node_modules/a/index.js': '',
  });
  const page = await site.visit('/', await join(site.team, 'Dropper'));
  await button(page, 'Submit a skill').click();
  const { x, y } = (await page.locator('.drop-zone').boundingBox())!;
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: x + 9,
      y: y + 9,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    });
  await shows(page.getByRole('dialog'), 'SKILL.md, deep/er/note.md', 'node_modules/');
  await button(page, 'Scan and submit').click();
  await page.waitForURL('/skills/dropped?version=1');
});

test('what is not a valid skill is refused with its cause, and the dialog stays for another try', async () => {
  const page = await site.visit('/my-skills', await join(site.team, 'Fumbler'));
  const dialog = await useDialog(page, 'Upload a skill');
  await shows(dialog, "Choose a skill's folder or archive first");

  await chooseFolder(page, folder('repository', { 'skills/pdf/SKILL.md': skillText('pdf'), 'README.md': '' }));
  await shows(dialog, 'There is no SKILL.md at the top', 'such as skills/pdf');
  expect(await dialog.getByRole('alert').count()).toBe(1);
  await chooseFolder(
    page,
    folder('large', { 'SKILL.md': skillText('large'), 'big.bin': Buffer.alloc(5 * 1024 ** 2 + 1) }),
  );
  await shows(dialog, 'big.bin in the skill is over the limit of 5 MB a file');
  await chooseFile(page, 'SKILL.md', '# No frontmatter\n');
  await shows(dialog, 'SKILL.md:1: the file does not start with a --- frontmatter block');

  await chooseFile(page, 'pdf.zip', 'PK, but no zip');
  await shows(dialog, 'The archive is damaged');
  await chooseFile(page, 'pdf-main.tar.gz', await skillArchive('pdf'));
  await shows(dialog, '1 file');
  await button(page, 'Upload').click();
  await shows(toast(page), 'Uploaded pdf v1');
});

test('a skill that seems to hold a token is sent only once that is confirmed', async () => {
  const member = await join(site.team, 'Careless');
  const page = await site.visit('/my-skills', member);
  await button(page, 'Upload a skill').click();
  await chooseFile(page, 'SKILL.md', skillText('leaky', { body: `Use npm_${'madeUp012'.repeat(4)}.` }));
  await shows(page.getByRole('dialog'), 'holds a key or token');
  await button(page, 'Upload').click();
  expect(await page.locator('form:invalid').count()).toBe(1);
  expect((await member.api.listAccountSkills()).items).toEqual([]);
  await fillIn(page, { 'It is made up, or I mean to send it': true });
  await button(page, 'Upload').click();
  await shows(toast(page), 'Uploaded leaky v1');
});

test('a SKILL.md saved on Windows uploads, and again is no new version', async () => {
  const page = await site.visit('/my-skills', await join(site.team, 'Windows'));
  for (const outcome of ['Uploaded saved v1', 'saved has not changed']) {
    await button(page, 'Upload a skill').click();
    await chooseFile(page, 'SKILL.md', `\ufeff${skillText('saved').replaceAll('\n', '\r\n')}`);
    await shows(page.getByRole('dialog'), '1 file');
    await button(page, 'Upload').click();
    await shows(toast(page), outcome);
  }
});
