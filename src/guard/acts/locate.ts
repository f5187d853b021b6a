import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { unless } from '../../error.ts';
import { isDynamic } from '../../programs/shell/word.ts';
import { matchesWildcard } from '../../text/wildcard.ts';

/** A path as it was spelled, made absolute, and where it leads. Both have forward slashes. */
export interface Located {
  spelled: string;
  real: string;
}

export interface Surroundings {
  cwd: string;
  places: { home: string };
  /** How many more folders and matches the globs of one call may take. Below zero, some were not followed. */
  budget: { left: number };
}

export const unreachable = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'EINVAL', 'ENAMETOOLONG', 'UNKNOWN'];
const mostMatches = 256;

export function portable(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** Resolves `~`, `..` and links as the system would. Parts only known at run time become `*`. */
export function locate(path: string, cwd: string, home: string): Located {
  const known = path.replace(/[\0\ue000-\uf8ff]/g, '*');
  if (isDynamic(path.slice(0, 1))) return { spelled: known, real: known };
  const absolute = anchor(known, cwd, home);
  const spelled = resolve(absolute);
  return { spelled: portable(spelled), real: portable(absolute.length > 4096 ? spelled : followLinks(absolute, 0)) };
}

/** The same for a shell word, which may be a glob: the word itself, and what it matches now. */
export function locateAll(word: string, { cwd, places: { home }, budget }: Surroundings): Located[] {
  const matches = /[*?[]/.test(word) && !isDynamic(word) ? expand(portable(anchor(word, cwd, home)), budget) : [];
  budget.left -= matches.length;
  return [word, ...matches].map((path) => locate(path, cwd, home));
}

/** Git Bash spells `C:\proj` as `/c/proj`, and the temp folder as `/tmp`. Windows itself ignores `\\?\` and a file's stream. */
function asWindowsReads(path: string): string {
  return portable(path)
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, '')
    .replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`)
    .replace(/^\/tmp(?=\/|$)/, () => tmpdir())
    .replace(/(?<=[^./])(?:[. ]+(?=\/|$)|::\$data$)/gi, '');
}

function anchor(written: string, cwd: string, home: string): string {
  const path = sep === '/' ? written : asWindowsReads(written);
  const [, user, rest = ''] = /^~([\w.-]*)([\\/].*)?$/s.exec(path) ?? [];
  if (user === undefined) return isAbsolute(path) ? path : `${cwd}/${path}`;
  return (user === '' ? home : user === 'root' ? '/root' : join(dirname(home), user)) + rest;
}

/** Unlike `realPath`, it follows a link whose target does not exist yet: a write would create that target. */
function followLinks(path: string, hops: number): string {
  const real = unless(unreachable, () => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const parent = followLinks(dirname(path), hops);
  const here = join(parent, basename(path));
  const target = hops < 8 ? unless(unreachable, () => readlinkSync(here)) : undefined;
  return target === undefined ? here : followLinks(isAbsolute(target) ? target : `${parent}/${target}`, hops + 1);
}

function expand(glob: string, budget: Surroundings['budget']): string[] {
  const [root = '', ...pieces] = glob.split('/');
  let found = [root];
  for (const piece of pieces.slice(0, 64)) {
    if ((budget.left -= found.length) < 0) return [];
    const pattern = piece.slice(0, 255).replace(/\?|\[[^\]]*\]/g, '*');
    const fits = (name: string) => (!name.startsWith('.') || piece.startsWith('.')) && matchesWildcard(pattern, name);
    found = found
      .flatMap((folder) => {
        const names = pattern.includes('*')
          ? unless(unreachable, () => readdirSync(`${folder}/`))?.filter(fits)
          : [piece];
        return (names ?? []).map((name) => `${folder}/${name}`);
      })
      .slice(0, mostMatches);
  }
  return found;
}
