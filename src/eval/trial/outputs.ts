import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../../error.ts';
import { readFolder, statOf } from '../../files/read.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { byteOrder } from '../../text/order.ts';

const [mostFiles, mostBytes] = [500, 50 * 1024 ** 2];
const toolsOwnFolder = /^(\.git|node_modules|\.venv|__pycache__)$/;

/** Every file below a folder, by its path there. No link is followed: the agent chose where those lead. */
export function filesBelow(folder: string, isSkipped: (name: string) => boolean = () => false, prefix = ''): string[] {
  const entries = unless(['EACCES', 'ENAMETOOLONG'], () => readFolder(join(folder, prefix))) ?? [];
  return entries.flatMap((entry) => {
    if (entry.isFile()) return prefix + entry.name;
    return entry.isDirectory() && !isSkipped(entry.name)
      ? filesBelow(folder, isSkipped, `${prefix}${entry.name}/`)
      : [];
  });
}

/** The files that a run made or changed, and the paths of those beyond the limits. `given` were there before it. */
export function collectOutputs(
  folder: string,
  inputs: SkillFile[],
  given: string[],
): { files: SkillFile[]; leftOut: string[] } {
  const before = new Map(inputs.map(({ path, bytes }) => [path, bytes]));
  const agentsOwn = new Set(given.filter((path) => !before.has(path)));
  const [files, leftOut]: [SkillFile[], string[]] = [[], []];
  let room = mostBytes;
  for (const path of filesBelow(folder, (name) => toolsOwnFolder.test(name)).sort(byteOrder)) {
    const stats = agentsOwn.has(path) ? undefined : statOf(join(folder, path));
    if (!stats) continue;
    const fits = files.length < mostFiles && stats.size <= room;
    const bytes = fits ? unless(['EACCES'], () => readFileSync(join(folder, path))) : undefined;
    if (!bytes) leftOut.push(path);
    else if (!before.has(path) || !bytes.equals(before.get(path)!)) {
      files.push({ path, bytes, executable: false });
      room -= bytes.length;
    }
  }
  return { files, leftOut };
}
