import { posix } from 'node:path';
import type { Bundle, SkillFile } from '../bundle.ts';
import { manifestName } from '../manifest/manifest.ts';
import { casesPath, EntryFault, triggerPaths } from './suite.ts';

const fixtures = 'evals/files/';
const fixtureFolder = /^evals\/(files\/)?/;
const outsidePath = /^([/~]|\.\.(\/|$)|[a-z]:)/i;
const givesAwayTheTest = [manifestName, casesPath, ...triggerPaths];

/**
 * A request's input files: those listed, from the skill's folder or its `evals/`, and any fixture whose path is in the
 * prompt. Each lands where the prompt names it, or else under its path without `evals/files/`.
 */
export function inputFiles(bundle: Bundle, listed: string[], prompt: string): SkillFile[] {
  const named = prompt.includes(fixtures)
    ? bundle.files.filter(({ path }) => path.startsWith(fixtures) && prompt.includes(path))
    : [];
  const placed = new Map<string, SkillFile & { from: string }>();
  for (const written of [...listed, ...named.map(({ path }) => path)]) {
    const root = posix.normalize(written.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
    if (outsidePath.test(root)) throw new EntryFault(`the input ${written} lies outside the skill`, 'eval-files');
    const found = [root, `evals/${root}`].map((path) => filesAt(bundle, path)).find(({ length }) => length > 0);
    if (!found) throw new EntryFault(`the input ${written} is not among the skill's files`, 'eval-files');
    for (const { path: from, bytes, executable } of found) {
      if (givesAwayTheTest.includes(from))
        throw new EntryFault(`${from} cannot be an input, since the baseline would read it`, 'eval-files');
      const path = from.startsWith(root) && prompt.includes(root) ? from : from.replace(fixtureFolder, '');
      if ((placed.get(path)?.from ?? from) !== from)
        throw new EntryFault(`two inputs would both be ${path}`, 'eval-files');
      placed.set(path, { path, bytes, executable, from });
    }
  }
  return Array.from(placed.values(), ({ path, bytes, executable }) => ({ path, bytes, executable }));
}

function filesAt({ files }: Bundle, root: string) {
  return files.filter(({ path }) => path === root || path.startsWith(`${root}/`));
}
