import { Zip, ZipDeflate } from 'fflate';
import { SkillmoatError } from '../../../src/error.ts';
import { limitMeter, teamLimits } from '../../../src/skill/limits.ts';
import { isManifestName, manifestName, parseManifest } from '../../../src/skill/manifest/manifest.ts';
import { breaksFrontmatter } from '../../../src/skill/manifest/problem.ts';
import { sortOutgoing } from '../../../src/skill/outgoing.ts';
import { holdsSecret, linkRefusal } from '../../../src/skill/uploaded-files.ts';
import { sortedUnique } from '../../../src/text/order.ts';
import { oneLine } from '../../../src/text/printable.ts';
import { archiveEnding, openArchive } from './open-archive.ts';
import type { Picked } from './picked-files.ts';

export interface Draft {
  body: Blob;
  name: string;
  paths: string[];
  size: number;
  executables: string[];
  /** The files that hold something shaped like a key or token. */
  secrets: string[];
  leftOut: string[];
}

/** Checks what can be checked before sending, and packs what may be sent as a zip. */
export async function prepareUpload(picked: Picked): Promise<Draft> {
  const [first, ...others] = picked.files;
  const all = first && others.length === 0 && archiveEnding.test(first.path) ? await openArchive(first) : picked.files;
  const { kept: files, leftOut } = await sortOutgoing(all, (file) => file.read());
  const meter = limitMeter(teamLimits);
  const name = await nameOf(files);
  for (const { path, size, link } of files) {
    if (link) throw linkRefusal(path);
    meter(oneLine(path, 200), size);
  }
  return {
    name,
    paths: sortedUnique(files.map(({ path }) => path)),
    size: files.reduce((sum, { size }) => sum + size, 0),
    leftOut: sortedUnique([...picked.leftOut, ...leftOut]),
    ...(await zipOf(files)),
  };
}

async function nameOf(files: Picked['files']): Promise<string> {
  const manifest = files.find(({ path }) => isManifestName(path));
  if (!manifest) {
    const below = files.find(({ path }) => path.endsWith(`/${manifestName}`))?.path.replace(/\/[^/]*$/, '');
    throw new SkillmoatError('invalid_skill', `there is no ${manifestName} at the top of what you chose`, {
      hint: below && `choose one skill's own folder, such as ${oneLine(below, 200)}`,
    });
  }
  const { name, problems } = parseManifest(await manifest.read());
  if (name) return name;
  const cause = problems.find(breaksFrontmatter);
  throw new SkillmoatError(
    'invalid_skill',
    cause ? `${manifestName}:${cause.line}: ${cause.message}` : `${manifestName} has no \`name\``,
  );
}

async function zipOf(files: Picked['files']) {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const executables: string[] = [];
  const secrets: string[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { path, read, executable } of files) {
    const bytes = await read();
    if (holdsSecret(bytes)) secrets.push(path);
    // Where the execute bit is out of sight, a script is known by its `#!`.
    const isScript = executable ?? new TextDecoder().decode(bytes.subarray(0, 8)).startsWith('#!');
    if (isScript) executables.push(path);
    const unix = { os: 3, attrs: (isScript ? 0o100755 : 0o100644) << 16 };
    const entry = Object.assign(new ZipDeflate(path, { level: 1 }), unix);
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return { body: new Blob(chunks), executables, secrets };
}
