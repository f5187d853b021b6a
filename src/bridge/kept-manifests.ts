import type { Stats } from 'node:fs';
import { sep } from 'node:path';
import { readManifest, targetOf } from '../agents/candidates.ts';
import { readUnchecked, writeUnchecked } from '../cache/cache-file.ts';
import { keyOf } from '../files/hash.ts';
import { packageVersion } from '../package.ts';
import type { Context } from '../settings/context.ts';
import { manifestName, parseManifest, type Manifest } from '../skill/manifest/manifest.ts';
import { mappingOf, parseJson } from '../text/record.ts';

/** A file changed this recently could change again within its timestamp's precision. */
const settlingMs = 2000;
/** Reading fewer manifests again costs less than saving them all. */
const worthSaving = 20;

type Kept = Record<string, [stamp: string, listed: Partial<Manifest>] | undefined>;

/**
 * As much of each SKILL.md as a listing needs, read again only where the file has changed. Such a manifest has no
 * body and never starts a skill, so it goes without a checksum, which would take as long as all the rest.
 */
export function keptManifests(context: Context, label: string, statsOf: ReadonlyMap<string, Stats | undefined>) {
  const name = `listings/${keyOf(`${packageVersion()} ${context.cwd}`)}-${label}`;
  const known = mappingOf(parseJson(readUnchecked(context, name)?.toString() ?? '{}')) as Kept;
  const seen: Kept = {};
  const empty = parseManifest('');
  const settled = Date.now() - settlingMs;
  let learned = 0;

  return {
    read(this: void, folder: string): Manifest | undefined {
      const path = folder + sep + manifestName;
      const stats = statsOf.get(path) ?? targetOf(path);
      if (!stats) return undefined;
      const stamp = `${stats.size} ${Math.floor(stats.ctimeMs)} ${Math.floor(stats.mtimeMs)} ${stats.ino}`;
      const before = known[folder];
      if (before?.[0] === stamp) return { ...empty, ...(seen[folder] = before)[1] };

      const manifest = readManifest(folder);
      if (manifest && stats.ctimeMs < settled) [seen[folder], learned] = [[stamp, listedPart(manifest)], learned + 1];
      return manifest;
    },
    save(): void {
      if (learned >= worthSaving) writeUnchecked(context, name, JSON.stringify(seen));
    },
  };
}

function listedPart(manifest: Manifest): Partial<Manifest> {
  const { name, description, argumentHint, inputSchema, disableModelInvocation, userInvocable, problems } = manifest;
  const fields = { hooks: manifest.fields.hooks };
  return { name, description, argumentHint, inputSchema, disableModelInvocation, userInvocable, problems, fields };
}
