import { Zip, ZipDeflate } from 'fflate';
import ignore from 'ignore';
import { SkillmoatError } from '../../../src/error.ts';
import { limitMeter, teamLimits } from '../../../src/skill/limits.ts';
import { isManifestName, manifestName, parseManifest } from '../../../src/skill/manifest/manifest.ts';
import { maskFoundSecrets } from '../../../src/text/mask-secrets.ts';
import { sortedUnique } from '../../../src/text/order.ts';
import { oneLine } from '../../../src/text/printable.ts';
import type { Picked } from './picked-files.ts';

export interface Draft {
  body: Blob;
  /** From SKILL.md. An archive is sent unopened, so it has only a suggestion. */
  name?: string;
  suggestedName?: string;
  paths: string[];
  size: number;
  executables: string[];
  /** The files that hold something shaped like a key or token. */
  secrets: string[];
  leftOut: string[];
}

const archiveEnding = /\.(zip|skill|tar\.gz|tgz|tar)$/i;

/** Checks what can be checked before sending, and packs a folder as a zip. */
export async function prepareUpload(picked: Picked): Promise<Draft> {
  const { files, leftOut } = await withoutIgnored(picked);
  const listed = {
    paths: sortedUnique(files.map(({ path }) => path)),
    size: files.reduce((sum, { file }) => sum + file.size, 0),
    leftOut: sortedUnique(leftOut),
  };
  const only = files.length === 1 ? files[0] : undefined;
  if (only && archiveEnding.test(only.path)) {
    limitMeter({ ...teamLimits, fileBytes: Infinity }, 'the archive')(only.path, listed.size);
    return {
      ...listed,
      body: only.file,
      suggestedName: only.path.replace(archiveEnding, ''),
      executables: [],
      secrets: [],
    };
  }

  const name = await nameOf(files);
  const meter = limitMeter(teamLimits);
  for (const { path, file } of files) meter(oneLine(path, 200), file.size);
  return { ...listed, name, ...(await zipOf(files)) };
}

/** Heeds each `.gitignore` in the folder, as `skillmoat publish` does. Those above it are out of a browser's sight. */
async function withoutIgnored({ files, leftOut }: Picked): Promise<Picked> {
  const lists = await Promise.all(
    files
      .filter(({ path }) => /(^|\/)\.gitignore$/.test(path))
      .sort((a, b) => a.path.length - b.path.length)
      .map(async ({ path, file }) => ({
        folder: path.slice(0, -'.gitignore'.length),
        rules: ignore({ allowRelativePaths: true }).add(await file.text()),
      })),
  );
  const isIgnored = (path: string) =>
    lists.reduce((soFar, { folder, rules }) => {
      if (!path.startsWith(folder)) return soFar;
      const { ignored, unignored } = rules.test(path.slice(folder.length));
      return ignored || (soFar && !unignored);
    }, false);
  // Where the whole skill is ignored, as build output is, the rules say nothing about its files.
  const ignored = new Set(isIgnored(manifestName) ? [] : files.map(({ path }) => path).filter(isIgnored));
  return { files: files.filter(({ path }) => !ignored.has(path)), leftOut: [...leftOut, ...ignored] };
}

async function nameOf(files: Picked['files']): Promise<string> {
  const manifest = files.find(({ path }) => isManifestName(path));
  if (!manifest) {
    const below = files.find(({ path }) => path.endsWith(`/${manifestName}`))?.path.replace(/\/[^/]*$/, '');
    throw new SkillmoatError('invalid_skill', `there is no ${manifestName} at the top of what you chose`, {
      hint: below && `choose one skill's own folder, such as ${oneLine(below, 200)}`,
    });
  }
  const { name, problems } = parseManifest(new Uint8Array(await manifest.file.arrayBuffer()));
  if (name) return name;
  const cause = problems.find((problem) => problem.claudeDropsFrontmatter);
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
  for (const { path, file } of files) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = new TextDecoder().decode(bytes);
    if (maskFoundSecrets(text) !== text) secrets.push(path);
    // A browser cannot see execute bits, so a script is known by its `#!`.
    const isScript = text.startsWith('#!');
    if (isScript) executables.push(path);
    const unix = { os: 3, attrs: (isScript ? 0o100755 : 0o100644) << 16 };
    const entry = Object.assign(new ZipDeflate(path, { level: 1 }), unix);
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return { body: new Blob(chunks), executables, secrets };
}
