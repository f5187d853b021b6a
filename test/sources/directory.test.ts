import { readdirSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { partnerAudits } from '../../src/sources/directory/audits.ts';
import { skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { failure, startSite } from '../support/site.ts';
import { openTerminal } from '../support/terminal.ts';

describe('find', () => {
  const skills = [
    { id: 'acme/kit/forms', name: 'forms\x1b[2J', source: 'acme/kit', installs: 7 },
    { id: 'acme/skills/pdf', name: 'pdf', source: 'acme/skills', installs: 12_345 },
    { id: 'docs.example.invalid/guide', name: 'guide', source: 'docs.example.invalid', installs: 1 },
    { id: 'x/y/local', name: 'local', source: '../folder', installs: 99 },
  ];

  async function setUp(answer: unknown = { skills }) {
    const [machine, site] = [scratch(), await startSite({ '/api/search': answer })];
    machine.env.SKILLS_API_URL = site.url;
    return { machine, site, project: machine.project };
  }

  test('it lists name, source and installs, most installed first', async () => {
    const { project, site } = await setUp();
    expect((await succeeds(project.run('find', 'pdf', '&', 'forms', '--owner=Acme'))).stdout).toMatchInlineSnapshot(`
      "pdf           acme/skills                   12,345 installs
      forms\\x1b[2J  acme/kit                      7 installs
      guide         https://docs.example.invalid  1 install

      Review and install one with \`skillmoat add acme/skills --skill pdf\`.
      "
    `);
    expect(site.requests[0].url).toBe('/api/search?q=pdf+%26+forms&limit=20&owner=acme');
  });

  test('an answer is reused for ten minutes, and at any age offline', async () => {
    const { machine, project, site } = await setUp();
    const search = async (...flags) => (await succeeds(project.run('find', 'pdf', '--json', ...flags))).json();
    const cache = machine.home.folder('.cache/skillmoat/searches');
    const age = (minutes) => utimesSync(cache.join(readdirSync(cache.path)[0]), 0, Date.now() / 1000 - minutes * 60);
    await search();
    site.pages['/api/search'] = { skills: [] };
    age(5);
    expect(await search()).toHaveLength(3);
    age(11);
    expect(await search('--offline')).toHaveLength(3);
    expect(await search()).toEqual([]);
    await exits(1, project.run('find', 'other', '--offline'));
    expect(site.requests).toHaveLength(2);
  });

  test.each([[failure(500)], ['<html>'], [{ error: 'busy' }]])('failed search %# is an error', async (answer) => {
    const { project } = await setUp(answer);
    expect((await exits(1, project.run('find', 'pdf'))).stderr).toContain('the search failed');
  });

  test("the user's setting chooses the directory", async () => {
    const { machine, project, site } = await setUp();
    machine.home.write({ '.config/skillmoat/settings.json': JSON.stringify({ directory: { url: `${site.url}/` } }) });
    // The default directory must stay out of reach even if the setting is overlooked.
    const env = { SKILLS_API_URL: '', HTTPS_PROXY: 'http://127.0.0.1:9' };
    expect((await succeeds(project.runWith({ env }, 'find', 'pdf'))).stdout).toContain('acme/skills');
  });

  test('on a terminal, a search leads to the review and install of the chosen skill', async () => {
    const { machine, project } = await setUp();
    machine.github('acme/skills', {
      'skills/pdf/SKILL.md': skillText('pdf'),
      'skills/other/SKILL.md': skillText('other'),
    });
    const terminal = openTerminal(machine, project, ['find']);
    await terminal.shows('Search for skills');
    terminal.press('pdf', 'Enter');
    await terminal.shows(/pdf +acme\/skills +12,345 installs/);
    const answerUntilDone = () => (terminal.press('Enter'), terminal.screen());
    await expect.poll(answerUntilDone, { timeout: 60_000, interval: 200 }).toContain('[exit');
    expect(terminal.screen()).toContain('[exit 0]');
    expect(Object.keys(project.readJson('skills-lock.json').skills)).toEqual(['pdf']);
  });
});

describe('partner audits', () => {
  const audit = {
    pdf: { ath: { risk: 'safe' }, socket: { alerts: 1 }, snyk: { risk: 'high' } },
    odd: { ath: { risk: '\x1b' } },
  };

  async function audits(pages = {}, env = {}) {
    const site = await startSite({ '/repos/acme/skills': { private: false }, '/audit': audit, ...pages });
    const context = createContext({
      env: {
        SKILLMOAT_GITHUB_API_URL: site.url,
        SKILLMOAT_AUDIT_URL: `${site.url}/audit`,
        GITHUB_TOKEN: 'made-up',
        ...env,
      },
    });
    const lines = await partnerAudits(context, 'acme/skills', ['pdf', 'odd', 'unknown']);
    expect(JSON.stringify(site.requests)).not.toContain('made-up');
    return { lines: Object.fromEntries(lines), asked: site.requests.map(({ url }) => url) };
  }

  test('a public repository gets one line for each audited skill', async () => {
    expect(await audits()).toEqual({
      lines: { pdf: 'Gen: no risk found, Socket: 1 alert, Snyk: high risk' },
      asked: ['/repos/acme/skills', '/audit?source=acme%2Fskills&skills=pdf%2Codd%2Cunknown'],
    });
  });

  test.each([[{ private: true }], [failure(404)], [failure(403)]])(
    'repository %# is not named to the directory',
    async (page) => {
      expect(await audits({ '/repos/acme/skills': page })).toEqual({ lines: {}, asked: ['/repos/acme/skills'] });
    },
  );

  test.each(['DISABLE_TELEMETRY', 'DO_NOT_TRACK'])('%s stops both requests', async (variable) => {
    expect(await audits({}, { [variable]: '1' })).toEqual({ lines: {}, asked: [] });
  });

  test('a silent directory is given up on', async () => {
    expect((await audits({ '/audit': () => {} })).lines).toEqual({});
  });
});
