import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { readText, statOf } from '../../files/read.ts';
import { listInstalled } from '../../project/installed-files.ts';
import { lockFilesBeside, packageFoldersIn } from '../../project/installed-packages.ts';
import { droppedByPeer } from '../../project/peer-copy.ts';
import type { Context } from '../../settings/context.ts';
import { createBundle, fileOf, manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { limitMeter, type Limits } from '../../skill/limits.ts';
import { manifestName, parseManifest } from '../../skill/manifest/manifest.ts';
import { outgoingFilter } from '../../skill/outgoing.ts';
import { isLitter } from '../../skill/paths.ts';
import { sortedUnique } from '../../text/order.ts';
import { listSome } from '../../text/wording.ts';
import { copyOf, type Candidate } from '../plan/candidate.ts';
import { renamed } from '../plan/rewrite.ts';

/**
 * The files of an edited copy, under the skill's name in its source. A patch is committed, so a new file that is ignored
 * or private stays out. What the `skills` CLI loses in a copy is no edit.
 */
export function editedFiles(
  context: Context,
  folder: string,
  candidate: Pick<Candidate, 'name' | 'skill' | 'adoptsCopy'>,
  limits: Limits,
): Bundle {
  const { name, skill, adoptsCopy } = candidate;
  const originals = new Map(skill.bundle.files.map((file) => [file.path, file]));
  const filter = outgoingFilter((path) => (statOf(join(folder, path))?.isFile() ? readText(join(folder, path)) : ''));
  const installed = listInstalled(folder);
  const packageLocks = lockFilesBeside(packageFoldersIn(folder, installed)).filter((path) => !originals.has(path));
  const present = installed
    .filter(({ path }) => !packageLocks.includes(path))
    .map((file) => ({
      ...file,
      leftOut: !originals.has(file.path) && filter(file.path),
    }));
  const leftOut = sortedUnique(present.flatMap((file) => file.leftOut || []));
  if (leftOut.length > 0)
    context.warn(`left out of the patch of ${name}, as ignored or private: ${listSome(leftOut, 5)}`);

  const meter = limitMeter(limits, name);
  const files = present.flatMap(({ path, stats, leftOut: isLeftOut }) => {
    if (isLeftOut) return [];
    if (!stats.isFile()) throw unfit(`a patch holds only regular files, and ${join(folder, path)} is none`);
    meter(path, stats.size);
    const wasExecutable = originals.get(path)?.executable ?? false;
    const isExecutable = process.platform === 'win32' ? wasExecutable : (stats.mode & 0o100) !== 0;
    return {
      path,
      bytes: readFileSync(join(folder, path)),
      executable: isExecutable || (adoptsCopy === true && wasExecutable),
    };
  });
  const paths = new Set(files.map(({ path }) => path));
  const uncopied = skill.bundle.files.filter(
    ({ path }) => !paths.has(path) && (isLitter(path) || (adoptsCopy && droppedByPeer.test(path))),
  );
  return underSourceName(createBundle([...files, ...uncopied]), candidate);
}

function underSourceName(edited: Bundle, candidate: Pick<Candidate, 'name' | 'skill'>): Bundle {
  const { name, skill } = candidate;
  const [manifest, installed] = [fileOf(edited, manifestName), copyOf(candidate)];
  // A whole plugin has none at its root.
  if (!fileOf(installed, manifestName)) return edited;
  if (!manifest) throw unfit(`${name} no longer has a ${manifestName}`);
  if (parseManifest(manifest.bytes).name !== parseManifest(manifestBytes(installed)).name)
    throw unfit(
      `the \`name\` in the ${manifestName} of ${name} has changed or cannot be read; only \`add --as\` renames a skill`,
    );
  if (name === skill.name) return edited;
  if (manifest.sha256 !== fileOf(installed, manifestName)?.sha256) return renamed(edited, skill.name);
  const bytes = manifestBytes(skill.bundle);
  return createBundle(edited.files.map((file) => (file === manifest ? { ...file, bytes } : file)));
}

function unfit(message: string): SkillmoatError {
  return new SkillmoatError('unpatchable', message, { hint: 'undo that, then run the command again' });
}
