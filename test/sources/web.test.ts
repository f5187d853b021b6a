import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { artifactDigest, parseWellKnownIndex, wellKnownSchema } from '../../src/skill/well-known-index.ts';
import { skillText } from '../support/files.ts';
import { loopbackOnly } from '../support/machine.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { failure, startSite } from '../support/site.ts';
import { below, indexPages, legacyPages, marketplace, publishPackage, tarGz, zip } from './hosts.ts';

const index = '/.well-known/agent-skills/index.json';
const skillFiles = (name, options = {}) => ({ [`skills/${name}/SKILL.md`]: skillText(name, options) });

async function setUp(pages = {}) {
  const [machine, site] = [scratch(), await startSite(pages)];
  const { project } = machine;
  return {
    machine,
    project,
    site,
    add: (source, ...flags) => project.run('add', source, '-y', '-a', 'codex', ...flags),
    locked: () => project.readJson('skills-lock.json').skills,
  };
}

describe('downloads', () => {
  test.each([
    ['SKILLS_DOWNLOAD_MAX_BYTES', '50'],
    ['SKILLS_EXTRACT_MAX_BYTES', '1000'],
    ['SKILLS_EXTRACT_MAX_FILES', '1'],
  ])('%s sets a limit', async (variable, value) => {
    const { project, site } = await setUp({
      '/a.zip': zip({ 'SKILL.md': skillText('a'), 'a.txt': 'a\n'.repeat(1000) }),
    });
    const add = project.runWith({ env: { [variable]: value } }, 'add', `${site.url}/a.zip`, '-y');
    expect((await exits(3, add)).stderr).toContain(variable);
  });

  test('a web page, and an archive that leaves its folder, are refused', async () => {
    const { project, site, add } = await setUp({
      '/page': '<html>',
      '/a.zip': zip({ 'SKILL.md': skillText('a'), '../up': '' }),
    });
    expect((await exits(1, add(`${site.url}/page`))).stderr).toContain('not a SKILL.md');
    await exits(3, add(`${site.url}/a.zip`, '--force'));
    expect(project.tree()).toEqual({});
  });

  test('credentials in an address are sent but never locked', async () => {
    const { project, site, add, locked } = await setUp({ '/SKILL.md': skillText('a') });
    await succeeds(add(`${site.url.replace('//', '//me:made-up@')}/SKILL.md?author=me&token=made-up`));
    expect(site.requests[0]).toMatchObject({
      url: '/SKILL.md?author=me&token=made-up',
      headers: { authorization: `Basic ${btoa('me:made-up')}` },
    });
    expect(locked().a.source).toBe(`${site.url}/SKILL.md?author=me`);
    expect(project.read('skills-lock.json')).not.toContain('made-up');
  });
});

describe('well-known indexes', () => {
  test('only the chosen skill is downloaded, and a bad entry is named', async () => {
    const { site, add, locked } = await setUp(indexPages({ a: skillText('a'), b: skillText('b') }));
    site.pages[index].skills.push({ name: 'odd', type: 'container' });
    expect((await succeeds(add(site.url, '--skill', 'b'))).stderr).toContain('entry "odd"');
    expect(site.requests.map(({ url }) => url)).toEqual([index, '/.well-known/agent-skills/b.artifact']);
    expect(Object.keys(locked())).toEqual(['b']);
  });

  test('an artifact that does not match its digest is refused, even with --force', async () => {
    const { site, add } = await setUp(indexPages({ a: skillText('a') }));
    site.pages['/.well-known/agent-skills/a.artifact'] = skillText('a', { body: 'Swapped' });
    expect((await exits(3, add(site.url, '--force'))).stderr).toContain('digest');
  });

  test.each([
    ['an unknown version', { $schema: 'https://schemas.invalid/9', skills: [] }, 'unknown $schema'],
    ['an outage', failure(503), 'HTTP 503'],
    ['broken JSON', '{ "skills": [', 'not valid JSON'],
  ])('%s is an error, not a reason to use the legacy index', async (_title, page, message) => {
    const { site, add } = await setUp({ [index]: page, ...legacyPages('a', { 'SKILL.md': skillText('a') }) });
    expect((await exits(1, add(site.url))).stderr).toContain(message);
  });

  test("a front page served for every path is no index, and a site's index is not a path's", async () => {
    const { site, add } = await setUp({ [index]: '<html>', ...legacyPages('a', { 'SKILL.md': skillText('a') }) });
    expect((await exits(1, add(`${site.url}/team`))).stderr).toContain('the whole site has an index');
    await succeeds(add(site.url));
  });

  test("a user's skill from a site has the global lock's fields, and updates", async () => {
    const { machine, project, site, add } = await setUp(indexPages({ a: skillText('a') }));
    await succeeds(add(site.url, '-g'));
    expect(machine.home.readJson('.agents/.skill-lock.json').skills.a).toMatchObject({
      sourceBaseUrl: site.url,
      skillFolderHash: '',
      wellKnownDigest: site.pages[index].skills[0].digest,
    });
    Object.assign(site.pages, indexPages({ a: skillText('a', { body: 'Newer' }) }));
    await succeeds(project.run('update', '-g', '-y'));
    expect(machine.home.read('.agents/skills/a/SKILL.md')).toContain('Newer');
  });

  test('a lock cannot name one site and fetch from another', async () => {
    const { project, site } = await setUp(indexPages({ a: skillText('a') }));
    const a = { source: 'trusted.invalid', sourceUrl: site.url, sourceType: 'well-known' };
    project.write({ 'skills-lock.json': JSON.stringify({ version: 1, skills: { a } }) });
    expect((await exits(1, project.run('install', '-y'))).stderr).toContain('trusted.invalid');
    expect(site.requests).toEqual([]);
  });

  test('every entry of any index is either usable or named as skipped', () => {
    const path = fc.constantFrom('SKILL.md', 'a/b', '../c', '/d', 'e\\f', '');
    const entry = fc.record(
      {
        name: fc.constantFrom('a', 'b', '..', 'A'),
        type: fc.constantFrom('archive', 'x'),
        url: fc.string(),
        digest: fc.constant(artifactDigest(Buffer.of())),
        files: fc.array(path),
      },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(
        fc.array(fc.oneof(entry, fc.jsonValue())),
        fc.constantFrom(undefined, wellKnownSchema),
        (skills, $schema) => {
          const { entries, skipped } = parseWellKnownIndex({ $schema, skills }, 'the index');
          expect(entries.length + skipped.length).toBe(skills.length);
          for (const { name, files = [] } of entries)
            expect([name, ...files].join()).toMatch(/^[ab](,SKILL\.md|,a\/b)*$/);
        },
      ),
    );
  });
});

describe('npm packages', () => {
  async function withVersions() {
    const world = await setUp();
    world.machine.env.SKILLMOAT_NPM_REGISTRY = world.site.url;
    for (const [version, tag] of [['1.0.0'], ['1.4.0'], ['2.0.0'], ['3.0.0-rc.1', 'next']])
      await publishPackage(world.site, '@acme/kit', version, skillFiles('a', { body: version }), tag);
    return world;
  }

  test.each([
    ['', '2.0.0'],
    ['@1.0.0', '1.0.0'],
    ['@^1', '1.4.0'],
    ['@next', '3.0.0-rc.1'],
  ])('npm:@acme/kit%s is version %s, and an update stays there', async (suffix, version) => {
    const { project, add, locked } = await withVersions();
    await succeeds(add(`npm:@acme/kit${suffix}`));
    await succeeds(project.run('update', '-y'));
    expect(locked().a).toMatchObject({ source: 'npm:@acme/kit', version });
  });

  test('an unknown package or version and a changed tarball are errors', async () => {
    const { site, add } = await withVersions();
    expect((await exits(1, add('npm:nothing'))).stderr).toContain('does not offer nothing');
    expect((await exits(1, add('npm:@acme/kit@9'))).stderr).toContain('has no version 9');
    await exits(2, add('npm:../kit'));
    site.pages['/@acme/kit/-/2.0.0.tgz'] = site.pages['/@acme/kit/-/1.0.0.tgz'];
    await exits(3, add('npm:@acme/kit'));
  });

  test('with no setting of its own, it asks npm for the registry', async () => {
    const { machine, site, add, locked } = await withVersions();
    machine.home.write({ 'machine-npmrc': `registry=${site.url}/` });
    const npm = { SKILLMOAT_NPM_REGISTRY: '', npm_config_globalconfig: machine.home.join('machine-npmrc') };
    Object.assign(machine.env, loopbackOnly, npm);
    await succeeds(add('npm:@acme/kit'));
    expect(locked().a.version).toBe('2.0.0');
  });

  test("the user's .npmrc gives the registry and its token, and a project's cannot send a token anywhere", async () => {
    const { machine, project, site, add } = await withVersions();
    const other = await startSite();
    const npmrc = ({ url }) => `@acme:registry = ${url}/\r\n${url.slice(5)}/:_authToken=\${KIT_TOKEN}\r\n`;
    Object.assign(machine.env, {
      SKILLMOAT_NPM_REGISTRY: '',
      npm_config_registry: 'http://127.0.0.1:9',
      KIT_TOKEN: 'made-up',
    });
    machine.home.write({ '.npmrc': npmrc(site) });
    await succeeds(add('npm:@acme/kit'));
    expect(site.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer made-up', 'Bearer made-up']);

    project.write({ '.npmrc': `${npmrc(other)}@acme:registry=${other.url}/\${KIT_TOKEN}` });
    await exits(1, add('npm:@acme/kit'));
    expect(other.requests).toHaveLength(1);
    expect(JSON.stringify(other.requests)).not.toContain('made-up');
  });
});

describe('plugin marketplaces', () => {
  async function withMarket() {
    const archive = await tarGz(skillFiles('packed'));
    const world = await setUp({ '/plugin.tgz': archive });
    const { machine, site } = world;
    machine.env.SKILLMOAT_NPM_REGISTRY = site.url;
    await publishPackage(site, 'plugin', '1.0.0', skillFiles('published'));
    const pinned = machine.github('acme/pinned', skillFiles('pinned', { body: 'Listed' }));
    const sha = pinned.git('rev-parse', 'HEAD');
    pinned.commit(skillFiles('pinned', { body: 'Newer' }));
    machine.github('acme/plain', skillFiles('plain'));
    machine.github('acme/mono', { ...below('plugins/one', skillFiles('inner')), ...skillFiles('outer') });
    machine.github('acme/market', {
      ...below('own', skillFiles('own')),
      ...marketplace({
        own: './own',
        pinned: { source: 'github', repo: 'acme/pinned', ref: 'main', sha },
        plain: { source: 'url', url: 'https://github.com/acme/plain.git' },
        mono: { source: 'git-subdir', url: 'acme/mono', path: 'plugins/one' },
        npm: { source: 'npm', package: 'plugin', version: '^1' },
        archive: { source: 'archive', url: `${site.url}/plugin.tgz`, sha256: artifactDigest(archive).slice(7) },
        command: { source: 'command', command: `touch ${machine.project.join('ran')}` },
        nearby: { source: 'url', url: machine.repository('private', skillFiles('private')).url },
        gone: { source: 'github', repo: 'acme/gone' },
      }),
    });
    return { ...world, sha };
  }

  test('every kind of remote plugin is installed from its own place, and each one left out is named', async () => {
    const { machine, project, add, locked, sha } = await withMarket();
    await succeeds(add('acme/market', '--skill', 'own', 'pinned', 'plain', 'mono/inner', 'npm', 'archive'));
    const { stderr } = await exits(1, add('acme/market', '--skill', 'command', 'nearby', 'gone'));
    expect(Object.keys(locked())).toEqual(['inner', 'own', 'packed', 'pinned', 'plain', 'published']);
    expect(locked().pinned).toMatchObject({ source: 'acme/pinned', commit: sha });
    expect(locked().inner.skillPath).toBe('plugins/one/skills/inner/SKILL.md');
    for (const name of ['command', 'nearby', 'gone']) expect(stderr).toContain(`the plugin ${name} is left out`);
    expect(project.has('ran')).toBe(false);

    await succeeds(project.run('update', '-y'));
    expect(project.read('.agents/skills/pinned/SKILL.md')).toContain('Listed');

    const newer = machine.github('acme/pinned').git('rev-parse', 'HEAD');
    machine.github('acme/market', marketplace({ pinned: { source: 'github', repo: 'acme/pinned', sha: newer } }));
    await succeeds(add('acme/market', '--skill', 'pinned/skills/pinned'));
    expect(locked().pinned.commit).toBe(newer);
  });

  test('remote plugins are listed by name, and none is fetched unless it is chosen', async () => {
    const { machine, project, site, add, locked } = await withMarket();
    const listed = (await succeeds(project.run('add', 'acme/market', '--list', '--json'))).json();
    expect(listed.filter(({ remote }) => remote).map(({ name }) => name)).toHaveLength(8);
    expect((await exits(1, add('acme/market', '--skill', 'pined'))).stderr).toContain('did you mean pinned?');
    expect((await succeeds(add('acme/market'))).stderr).toContain('left out 8 plugins kept elsewhere (pinned, plain');
    expect([Object.keys(locked()), site.requests]).toEqual([['own'], []]);
    expect(Object.keys(machine.home.tree('.cache/skillmoat/git')).filter((path) => path.endsWith('/url'))).toHaveLength(
      1,
    );
  });

  test('plugins are not fetched once the named skills are found', async () => {
    const { site, add } = await withMarket();
    expect((await succeeds(add('acme/market', '--skill', 'own', 'plain'))).stderr).not.toContain('left out');
    expect(site.requests).toEqual([]);
  });

  test("a marketplace.json's own address is a source, and its relative plugins are named as left out", async () => {
    const { machine, site, add, locked } = await setUp();
    machine.github('acme/plain', skillFiles('plain'));
    [site.pages['/marketplace.json']] = Object.values(
      marketplace({ own: './own', plain: { source: 'github', repo: 'acme/plain' } }),
    );
    expect((await succeeds(add(`${site.url}/marketplace.json`))).stderr).toContain('the plugin own is left out');
    expect(Object.keys(locked())).toEqual(['plain']);
  });

  test('an allowed marketplace does not make its plugins allowed', async () => {
    const { project, site, add, locked } = await withMarket();
    project.write({ 'skillmoat.json': '{ "allowedSources": ["acme/market", "acme/plain"] }' });
    await succeeds(add('acme/market', '--skill', 'own', 'plain'));
    expect((await exits(1, add('acme/market', '--skill', 'pinned', 'archive'))).stderr).toContain('allowedSources');
    expect([Object.keys(locked()), site.requests]).toEqual([['own', 'plain'], []]);
  });
});
