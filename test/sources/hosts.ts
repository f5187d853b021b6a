import { createHash } from 'node:crypto';
import { zipSync } from 'fflate';
import { writeArchive } from '../../src/archive/write-archive.ts';
import { artifactDigest, wellKnownSchema } from '../../src/skill/well-known-index.ts';

/** Files in the form that `writeTree` takes, each below a folder. */
export const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [`${folder}/${path}`, file]));

const entriesOf = (files) =>
  Object.keys(files).map((path) => ({
    path,
    bytes: Buffer.from(files[path].content ?? files[path]),
    executable: Boolean(files[path].mode),
  }));

export const tarGz = (files) => writeArchive(entriesOf(files));

export const zip = (files) =>
  zipSync(
    Object.fromEntries(
      entriesOf(files).map(({ path, bytes, executable }) => [
        path,
        [bytes, { os: 3, attrs: (executable ? 0o100755 : 0o100644) * 0x10000 }],
      ]),
    ),
  );

/** The pages of a 0.2.0 index. Each artifact is the text of a SKILL.md or the bytes of an archive. */
export function indexPages(artifacts, path = '') {
  const skills = Object.keys(artifacts).map((name) => ({
    name,
    description: 'Listed',
    type: typeof artifacts[name] === 'string' ? 'skill-md' : 'archive',
    url: `${name}.artifact`,
    digest: artifactDigest(Buffer.from(artifacts[name])),
  }));
  return below(`${path}/.well-known/agent-skills`, {
    'index.json': { $schema: wellKnownSchema, skills },
    ...Object.fromEntries(skills.map(({ name, url }) => [url, artifacts[name]])),
  });
}

export function legacyPages(name, files) {
  const index = { skills: [{ name, description: 'Listed', files: Object.keys(files) }] };
  return below('/.well-known/skills', { 'index.json': index, ...below(name, files) });
}

/** Adds a version of a package to a site that stands in for an npm registry, and gives it a tag. */
export async function publishPackage(site, name, version, files, tag = 'latest') {
  const bytes = await tarGz(below('package', { 'package.json': JSON.stringify({ name, version }), ...files }));
  const path = `/${name}/-/${version}.tgz`;
  const about = (site.pages[`/${name}`] ??= { name, 'dist-tags': {}, versions: {}, time: {} });
  const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
  about.versions[version] = { dist: { tarball: site.url + path, integrity } };
  about['dist-tags'][tag] = version;
  about.time[version] = new Date().toISOString();
  site.pages[path] = bytes;
}

export const marketplace = (plugins) => ({
  '.claude-plugin/marketplace.json': JSON.stringify({
    name: 'market',
    owner: { name: 'Acme' },
    plugins: Object.entries(plugins).map(([name, source]) => ({ name, source })),
  }),
});

/** A package as it lies in `node_modules`. */
export const installed = (name, files, manifest = {}) =>
  below(`node_modules/${name}`, { 'package.json': JSON.stringify({ name, version: '1.0.0', ...manifest }), ...files });
