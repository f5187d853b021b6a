import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { executable, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { below, indexPages, installed, legacyPages, marketplace, publishPackage, tarGz, zip } from './hosts.ts';

const whole = (manifest) => ({ 'SKILL.md': manifest, 'scripts/fill.sh': executable('echo fill\n') });
const alone = (manifest) => ({ 'SKILL.md': manifest });
const serve = (site, pages, path = '') => (Object.assign(site.pages, pages), ['add', site.url + path]);

function inRepository({ machine }, files) {
  machine.github('acme/kit').commit(below('skills/pdf', files));
  return ['add', 'acme/kit'];
}

/** Each `offer` makes a version of the skill `pdf` available, and returns the command that installs it. */
const kinds = [
  { kind: 'a repository', sourceType: 'github', likePeer: true, offer: inRepository },
  {
    kind: 'a folder',
    sourceType: 'local',
    likePeer: true,
    offer: ({ machine }, files) => ['add', machine.folder('pdf', files).path],
  },
  {
    kind: 'a SKILL.md',
    sourceType: 'download',
    filesOf: alone,
    offer: ({ site }, files) => serve(site, below('/pdf', files), '/pdf/SKILL.md'),
  },
  {
    kind: 'a zip file with no extension',
    sourceType: 'download',
    offer: ({ site }, files) => serve(site, { '/get': zip(files) }, '/get'),
  },
  {
    kind: 'a tar.gz file whose top folder has a version',
    sourceType: 'download',
    offer: async ({ site }, files, version) =>
      serve(site, { '/kit.tgz': await tarGz(below(`kit-${version}/skills/pdf`, files)) }, '/kit.tgz'),
  },
  {
    kind: 'a well-known archive',
    sourceType: 'well-known',
    likePeer: true,
    offer: async ({ site }, files) => serve(site, indexPages({ pdf: await tarGz(files) }, '/docs'), '/docs'),
  },
  {
    kind: 'a well-known SKILL.md',
    sourceType: 'well-known',
    likePeer: true,
    filesOf: alone,
    offer: ({ site }, files) => serve(site, indexPages({ pdf: files['SKILL.md'] })),
  },
  {
    kind: 'a legacy well-known index',
    sourceType: 'well-known',
    likePeer: true,
    filesOf: (manifest) => ({ 'references/a b.md': 'a', 'metadata.json': '{}', 'SKILL.md': manifest }),
    offer: ({ site }, files) => serve(site, legacyPages('pdf', files)),
  },
  {
    kind: "a marketplace's remote plugin",
    sourceType: 'github',
    offer(world, files) {
      inRepository(world, files);
      world.machine.github('acme/market', marketplace({ kit: { source: 'github', repo: 'acme/kit' } }));
      return ['add', 'acme/market'];
    },
  },
  {
    kind: 'an npm package',
    sourceType: 'npm',
    async offer({ machine, site }, files, version) {
      machine.env.SKILLMOAT_NPM_REGISTRY = site.url;
      await publishPackage(site, '@acme/kit', version, below('skills/pdf', files));
      return ['add', 'npm:@acme/kit'];
    },
  },
  {
    kind: 'an installed dependency',
    sourceType: 'node_modules',
    likePeer: true,
    offer({ project }, files, version) {
      project.write({
        'package.json': '{ "devDependencies": { "@acme/kit": "*" } }',
        ...installed('@acme/kit', below('skills/pdf', files), { version }),
      });
      return ['sync'];
    },
  },
];

describe.each(kinds)('$kind', ({ sourceType, offer, filesOf = whole, likePeer = false }) => {
  const [first, second] = ['# One\n', '# Two\n'].map((body) => filesOf(skillText('pdf', { body })));

  async function setUp(files = first) {
    const machine = scratch();
    const { project } = machine;
    const world = { machine, project, site: await startSite() };
    return {
      ...world,
      command: [...(await offer(world, files, '1.0.0')), '-y', '-a', 'codex'],
      release: (changed, version) => offer(world, changed, version),
      skill: () => project.tree('.agents/skills/pdf'),
      entry: () => project.readJson('skills-lock.json').skills.pdf,
      forget: () => rmSync(machine.home.join('.cache'), { recursive: true, force: true }),
    };
  }

  test('is pinned, restored exactly, checked and updated', async () => {
    const { project, site, command, release, skill, entry, forget } = await setUp();
    await succeeds(project.run(...command));
    expect(skill()).toEqual(first);
    expect(entry()).toMatchObject({ sourceType, digest: expect.stringMatching(/^sha256:/) });
    const lock = project.read('skills-lock.json');
    await succeeds(project.run('check'));

    project.write({ '.agents': null });
    forget();
    await succeeds(project.run('install', '--frozen'));
    expect(skill()).toEqual(first);

    project.write({ '.agents': null });
    const asked = site.requests.length;
    await succeeds(project.run('install', '--offline'));
    expect([skill(), project.read('skills-lock.json'), site.requests.length]).toEqual([first, lock, asked]);

    await release(second, '1.1.0');
    await exits(1, project.run('check'));
    await succeeds(project.run('update', '-y'));
    expect(skill()).toEqual(second);

    await release(filesOf(skillText('pdf', { more: 'allowed-tools: Bash' })), '1.2.0');
    await exits(3, project.run('update', '-y'));
    expect(skill()).toEqual(second);
  });

  test('never restores other bytes than the pinned ones', async () => {
    const { project, command, release, skill, forget } = await setUp();
    await succeeds(project.run(...command));
    await release(second, '1.1.0');
    project.write({ '.agents': null });
    forget();
    const { code } = await project.run('install', '-y');
    if (['github', 'npm'].includes(sourceType)) expect(skill()).toEqual(first);
    else expect([code === 0, project.has('.agents/skills/pdf')]).toEqual([false, false]);
  });

  test('is vetted, and held to policy before it is fetched', async () => {
    const { project, site, command } = await setUp(filesOf(skillText('pdf', { more: 'allowed-tools: Bash' })));
    expect((await exits(3, project.run(...command))).stderr).toContain('unrestricted-shell');
    const asked = site.requests.length;
    project.write({ 'skillmoat.json': '{ "allowedSources": ["other/*"] }' });
    expect((await exits(3, project.run(...command, '--force'))).stderr).toContain('allowedSources');
    expect([project.has('.agents/skills/pdf'), site.requests.length]).toEqual([false, asked]);
  });

  if (likePeer) {
    test('has the lock fields of the skills CLI, and each tool restores from the other', async () => {
      const { project, command, skill, entry } = await setUp();
      await succeeds(project.peer(...command));
      const theirs = entry();
      await succeeds(project.run('install', '-y'));
      expect(entry()).toMatchObject({ ...theirs, digest: expect.any(String) });
      expect(skill()).toEqual(first);

      project.write({ '.agents': null });
      await succeeds(project.peer('experimental_install'));
      expect(project.read('.agents/skills/pdf/SKILL.md')).toBe(first['SKILL.md']);
    });
  } else if (sourceType !== 'npm') {
    // The skills CLI cannot add these to a lock, and has no npm sources at all.
    test('is restored by the skills CLI, and then pinned again', async () => {
      const { project, command, skill, entry } = await setUp();
      await succeeds(project.run(...command));
      const { digest } = entry();
      project.write({ '.agents': null });
      await succeeds(project.peer('experimental_install'));
      expect(project.read('.agents/skills/pdf/SKILL.md')).toBe(first['SKILL.md']);
      await succeeds(project.run('install', '-y'));
      expect([entry().digest, skill()]).toEqual([digest, first]);
    });
  }
});
