import { randomBytes } from 'node:crypto';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { skillText } from '../../support/files.ts';
import { skillArchive } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { hidden } from './directory.cases.ts';

export function historyCases(team: SharedTeam) {
  const submit = async (name, files = {}, { api } = team.admin) =>
    api.submitSkill({ params: { name }, body: await skillArchive(name, files) });
  const page = (name, version?) => team.admin.api.getSkill({ params: { name }, query: { version } });
  const blocked = (name, n) => ({ 'SKILL.md': skillText(name, { body: `Hello${hidden}\n` }), n });

  test('a blocked version displaces only a blocked one, and each page foretells the current version', async () => {
    const { api } = team.admin;
    const name = 'kept';
    for (const files of [blocked(name, '1'), { n: '2' }, { n: '3' }, blocked(name, '4')]) await submit(name, files);
    const steps = [
      ['approveSkill', 1, 1],
      ['approveSkill', 3, 3],
      ['approveSkill', 4, 3],
      ['approveSkill', 2, 3],
      ['revokeSkill', 3, 2],
      ['revokeSkill', 2, 4],
    ] as const;
    for (const [decide, version, current] of steps) {
      expect((await page(name, version)).currentAfter).toBe(current);
      await api[decide]({
        params: { name, version },
        body: { reason: 'So', ...(decide === 'approveSkill' && { force: true }) },
      });
      expect(await page(name)).toMatchObject({ version: current, currentVersion: current });
      const found = (await api.searchSkills({ query: { q: name } })).items.filter((item) => item.name === name);
      expect(found.map((item) => item.version)).toEqual([2, 3].includes(current) ? [current] : []);
    }
  });

  test('a revocation names the versions that go with it, and waits if they are not those expected', async () => {
    const { api } = team.admin;
    for (const n of ['a', 'b', 'a']) await team.publish('reverted', { n });
    const params = { name: 'reverted', version: 3 };
    expect(await page('reverted')).toMatchObject({ sameFiles: [{ version: 1 }], currentAfter: 2 });
    expect(await refusal(api.revokeSkill({ params, body: { reason: 'Bad', alsoClosed: [] } }))).toBe('409 stale');
    expect((await api.listSkillVersions({ params })).items.map(({ status }) => status)).not.toContain('revoked');
    expect((await api.revokeSkill({ params, body: { reason: 'Bad' } })).alsoClosed).toEqual([1]);
    expect((await api.listAudit({ query: { target: 'reverted@3' } })).items[0].details.alsoClosed).toEqual([1]);
  });

  test('a revoked version is named, and compared with, until a newer one is approved', async () => {
    const { api } = team.admin;
    await api.revokeSkill({ params: await team.publish('mended', { n: '1' }), body: { reason: 'Leaks' } });
    const params = await submit('mended', { n: '2' });
    expect((await page('mended')).revokedSince).toMatchObject([{ version: 1, decision: { reason: 'Leaks' } }]);
    expect(await api.diffSkill({ params })).toMatchObject({ from: 1, fromStatus: 'revoked', files: [{ path: 'n' }] });
    await api.approveSkill({ params });
    expect((await page('mended')).revokedSince).toEqual([]);
  });

  test.each([
    ['POST', 'directory/skills/dropped/versions', 'getSkill'],
    ['PUT', 'account/skills/dropped', 'getAccountSkill'],
  ])('an upload by %s is not kept if its sender leaves before the answer', async (method, path, read) => {
    const { api, token } = await team.member();
    const { host, port } = new URL(team.url);
    const body = await skillArchive('dropped', { 'noise.bin': randomBytes(2 * 1024 ** 2) });
    const logged = () => team.output.stderr.includes(`"method":"${method}","path":"/api/v1/${path}"`);
    const head = `${method} /api/v1/${path} HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${token}\r\n`;
    const request = Buffer.concat([Buffer.from(`${head}content-length: ${body.length}\r\n\r\n`), body]);
    connect(Number(port), '127.0.0.1').resume().end(request);
    await expect.poll(logged, { timeout: 60_000 }).toBe(true);
    expect(await refusal(api[read]({ params: { name: 'dropped' } }))).toBe('404 not_found');
  });

  test('a new skill has none of the reviews of a rejected one of its name', async () => {
    const [first, second] = [await team.member(), await team.member()];
    const params = await submit('heir', {}, first);
    await first.api.writeReview({ params, body: { rating: 1, text: 'Of the old one' } });
    await team.admin.api.rejectSkill({ params, body: { reason: 'No' } });
    await submit('heir', { n: '2' }, second);
    expect((await page('heir')).rating).toEqual({ average: null, count: 0 });
    expect((await first.api.listReviews({ params })).items).toEqual([]);
    await first.api.writeReview({ params, body: { rating: 5, text: 'Of the new one' } });
    await submit('heir', { n: '3' }, second);
    expect((await page('heir')).rating).toEqual({ average: 5, count: 1 });
    expect((await first.api.listScans({ query: { submittedBy: first.id } })).items).toMatchObject([{ version: 1 }]);
  });
}
