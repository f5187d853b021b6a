import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { expect, test } from 'vitest';
import { skillText } from '../../support/files.ts';
import { skillArchive } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';

const megabyte = 1024 ** 2;
const manifest = Buffer.from(skillText('up'));
const file = (name, body: Uint8Array) => ({ header: { name, size: body.length }, body });
const tarOf = (...entries) => packTar([file('SKILL.md', manifest), ...entries]);
const many = (count, size) => Array.from({ length: count }, (_, at) => file(`f${at}`, Buffer.alloc(size)));

export function uploadCases(team: SharedTeam) {
  const push = async (body, name = 'up') => team.admin.api.pushAccountSkill({ params: { name }, body: await body });

  test('a form upload is told to send the file itself', async () => {
    const body = new FormData();
    body.set('file', new Blob([skillText('up')]));
    const headers = { authorization: `Bearer ${team.admin.token}` };
    const response = await fetch(`${team.url}/api/v1/account/skills/up`, { method: 'PUT', headers, body });
    expect(await response.json()).toMatchObject({ error: { code: 'invalid_skill', message: 'the upload is a form' } });
  });

  test('a bare SKILL.md, a tar, a tar.gz and a zip of the folder are the same skill', async () => {
    const bodies = [
      manifest,
      tarOf(),
      skillArchive('up'),
      zipSync({ up: { 'SKILL.md': manifest, '.DS_Store': manifest } }),
    ];
    const changed: boolean[] = [];
    for (const body of bodies) changed.push((await push(body)).changed);
    expect(changed).toEqual([true, false, false, false]);
  });

  test('a SKILL.md as Windows saves it is taken', async () => {
    const saved = `\ufeff${skillText('up', { description: 'Saved by Notepad' }).replaceAll('\n', '\r\n')}`;
    expect((await push(saved)).description).toBe('Saved by Notepad');
  });

  test.each([
    ['nothing', () => '', 'invalid_skill', 'frontmatter'],
    ['text before the frontmatter', () => `\n${skillText('up')}`, 'invalid_skill', 'before the opening'],
    ['UTF-16', () => Buffer.from(`\ufeff${skillText('up')}`, 'utf16le'), 'invalid_skill', 'UTF-16'],
    ['no description', () => '---\nname: up\n---\n', 'invalid_skill', 'no `description`'],
    ['no name', () => '---\ndescription: x\n---\n', 'invalid_skill', 'no `name`'],
    ['another name', () => skillText('down'), 'invalid_skill', 'names the skill "down"'],
    ['no SKILL.md', () => zipSync({ 'README.md': manifest }), 'invalid_skill', 'no SKILL.md'],
    [
      'a link',
      () => tarOf({ header: { name: 'a', type: 'symlink', linkname: 'b', size: 0 } }),
      'invalid_skill',
      'is a link',
    ],
    ['a path that leaves', () => tarOf(file('../a', manifest)), 'unsafe_path', '../a'],
    ['a cut archive', async () => (await skillArchive('up')).subarray(0, 60), 'invalid_archive', 'damaged'],
    ['a large file in a zip', () => zipSync({ big: Buffer.alloc(5 * megabyte + 1) }), 'too_large', '5 MB a file'],
    [
      '1,001 files in a zip',
      () => zipSync(Object.fromEntries(many(1001, 0).map((f) => [f.header.name, f.body]))),
      'too_large',
      '1,000 files',
    ],
  ])('%s is refused with the cause', async (_what, body, code, words) => {
    await expect(push(body())).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test.each(['Up', '-up', 'up-', 'u_p', 'u'.repeat(65)])('%s is no name for a skill', async (name) => {
    expect(await refusal(push(skillText(name), name))).toBe('422 invalid_skill');
  });

  test.each([
    ['a file over 5 MB', async () => (await tarOf(...many(1, 5 * megabyte + 1))).subarray(0, 4096), '5 MB a file'],
    ['the 1,001st file', async () => gzipSync(await tarOf(...many(1100, 1))).subarray(0, -20), '1,000 files'],
    ['the 51st megabyte', async () => gzipSync(await tarOf(...many(12, 5 * megabyte))).subarray(0, -20), '50 MB'],
    ['a bare SKILL.md over 5 MB', async () => Buffer.alloc(5 * megabyte + 1, 'a'), '5 MB a file'],
  ])('%s is refused while the upload is still open', async (_what, start, words) => {
    const headers = { authorization: `Bearer ${team.admin.token}` };
    const upload = request(`${team.url}/api/v1/account/skills/up`, { method: 'PUT', headers, agent: false });
    upload.write(await start());
    const [response] = await once(upload, 'response');
    expect([response.statusCode, await json(response)]).toMatchObject([
      413,
      { error: { message: expect.stringContaining(words) } },
    ]);
    upload.on('error', () => {}).destroy();
  });

  test('a client that is still sending a large upload gets the refusal', async () => {
    const body = await tarOf(...many(1, 40 * megabyte));
    expect(await refusal(push(body))).toBe('413 too_large');
    expect(await refusal(team.stranger.pushAccountSkill({ params: { name: 'up' }, body }))).toBe('401 unauthenticated');
  });

  test("the team's policy tightens the limits and cannot loosen them", async () => {
    await team.admin.api.setPolicy({ body: { policy: { limits: { files: 2, fileBytes: 100 * megabyte } } } });
    await expect(push(tarOf(...many(2, 1)))).rejects.toThrow('2 files');
    await expect(push(zipSync({ 'SKILL.md': manifest, a: manifest, b: manifest }))).rejects.toThrow('2 files');
    await expect(push(tarOf(...many(1, 6 * megabyte)))).rejects.toThrow('5 MB a file');
    await team.admin.api.setPolicy({ body: { policy: {} } });
  });

  test('a skill exactly at the limits is taken', async () => {
    const rest = file('rest', Buffer.alloc(5 * megabyte - manifest.length));
    const empty = Array.from({ length: 989 }, (_, at) => file(`empty/${at}`, Buffer.of()));
    const pushed = await push(gzipSync(await tarOf(...many(9, 5 * megabyte), rest, ...empty)));
    expect(pushed).toMatchObject({ fileCount: 1000, size: 50 * megabyte });
  });
}
