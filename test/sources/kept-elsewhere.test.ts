import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { portable } from '../support/windows-paths.ts';

/** Commits submodules, each given as its address and commit, with whatever `files` adds. */
function link(repository, modules, files = {}) {
  const settings = Object.entries<string[]>(modules).map(
    ([path, [url]]) => `[submodule "${path}"]\npath = ${path}\nurl = ${url}\n`,
  );
  repository.commit({ ...files, '.gitmodules': settings.join('') });
  for (const [path, [, commit]] of Object.entries<string[]>(modules))
    repository.git('update-index', '--add', '--cacheinfo', `160000,${commit},${path}`);
  repository.git('commit', '-qm', 'Link');
}

function withKit() {
  const machine = scratch();
  const library = machine.github('acme/library');
  const pinned = library.commit({ 'SKILL.md': skillText('library'), 'notes.md': 'pinned\n' });
  const newer = library.commit({ 'notes.md': 'newer\n' });
  const kit = machine.github('acme/kit', { 'skills/a/SKILL.md': skillText('a') });
  const restored = (...flags) => {
    machine.home.write({ '.cache': null, '.local': null });
    machine.project.write({ '.agents': null });
    return machine.project.run('install', ...flags);
  };
  return { machine, project: machine.project, kit, pinned, newer, restored };
}

it('fetches a submodule inside a skill, or as one, at its pinned commit', async () => {
  const { project, kit, pinned, newer, restored } = withKit();
  const at = (commit) => ({
    'skills/a/lib': ['../library.git', commit],
    'skills/library': ['https://github.com/acme/library.git', commit],
  });
  const notes = () => ['a/lib', 'library'].map((folder) => project.read(`.agents/skills/${folder}/notes.md`));
  link(kit, at(pinned));
  await succeeds(project.run('add', 'acme/kit', '-y'));
  expect(notes()).toEqual(['pinned\n', 'pinned\n']);
  await succeeds(restored());
  await succeeds(project.run('check'));
  link(kit, at(newer));
  await succeeds(project.run('update', '-y'));
  expect(notes()).toEqual(['newer\n', 'newer\n']);

  project.write({ '.agents': null });
  await succeeds(project.peer('experimental_install'));
  expect([project.has('.agents/skills/a/SKILL.md'), project.has('.agents/skills/library/SKILL.md')]).toEqual([
    true,
    true,
  ]);
});

it('holds a submodule to policy, asks before another host, and takes only HTTPS or SSH', async () => {
  const { machine, project, kit, pinned, restored } = withKit();
  machine.home.git('config', '--global', `url.file://${machine.root}/github/acme/.insteadOf`, 'https://other.invalid/');
  link(kit, {
    'skills/a/lib': ['https://other.invalid/library.git', pinned],
    'skills/a/local': [`file://${machine.root}/github/acme/library.git`, pinned],
  });
  project.write({ 'skillmoat.json': JSON.stringify({ allowedSources: ['acme/kit'] }) });
  await exits(3, project.run('add', 'acme/kit', '--force'));
  project.write({ 'skillmoat.json': null });
  expect((await exits(3, project.run('add', 'acme/kit', '-y'))).stderr).toContain('is on another host, other.invalid');
  const { stderr } = await succeeds(project.run('add', 'acme/kit', '--accept'));
  expect(stderr.replace(/\s+/g, ' ')).toContain(
    'local is a submodule whose content is missing: its address is not HTTPS or SSH',
  );
  expect(project.readJson('skills-lock.json').skills.a.fetched).toEqual(['lib']);
  await exits(3, restored());
  await succeeds(restored('--accept'));
});

it('fetches Git LFS content, and refuses any that does not match its pointer', async () => {
  const { machine, project, restored, kit } = withKit();
  const content = 'a large table\n';
  const oid = createHash('sha256').update(content).digest('hex');
  const site = await startSite({ '/object': 'another table\n' });
  site.pages['/kit.git/info/lfs/objects/batch'] = {
    objects: [{ oid, actions: { download: { href: `${site.url}/object` } } }],
  };
  kit.commit({
    'skills/a/table.csv': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`,
  });
  expect((await succeeds(project.run('add', 'acme/kit', '--dry-run'))).stderr).toMatch(
    /^a will not work .*\n.*table.csv is a Git LFS pointer/,
  );

  const server = serveKit(machine, site);
  expect((await exits(3, project.run('add', server, '-y'))).stderr).toContain('does not match its pointer');
  site.pages['/object'] = content;
  await succeeds(project.run('add', server, '-y'));
  await succeeds(restored());
  expect(project.read('.agents/skills/a/table.csv')).toBe(content);
});

/** Serves the kit from the same site as its large files, as plain files. */
function serveKit(machine, site) {
  const kit = machine.folder('github/acme/kit.git');
  kit.git('update-server-info');
  for (const path of readdirSync(kit.join('.git'), { recursive: true, encoding: 'utf8' }))
    if (statSync(kit.join('.git', path)).isFile())
      site.pages[`/kit.git/${portable(path)}`] = readFileSync(kit.join('.git', path));
  return `${site.url}/kit.git`;
}
