import ignore, { type Ignore } from 'ignore';
import { manifestName } from './manifest/manifest.ts';
import { provenanceName } from './paths.ts';

export const ignoreFileName = '.gitignore';

/** Never part of a skill. */
const litter = ['.git', '__pycache__', '.DS_Store', `/${provenanceName}`];

/** What belongs to one machine or holds credentials. A line such as `!.env`, with no `*`, sends one all the same. */
const privateByName = [
  ['node_modules', '.venv', 'settings.local.json', 'CLAUDE.local.md'],
  ['.env', '.env.*', '.env-*', '.env_*', '.env~', '*.env', '.envrc', '.dev.vars'],
  ['example', 'sample', 'template'].flatMap((word) => [`!.env*${word}`, `!*${word}.env`]),
  ['.ssh', '.aws', '.gnupg', '.netrc', '.pgpass', '.pypirc', '.git-credentials'],
  ['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', '*.p12', '*.pfx', '*.jks', '*.keystore', '*.kdbx', '.htpasswd'],
  ['*.tfstate', '*.tfstate.*', '.*_history', '.*.sw[op]'],
].flat();

/** Ignore rules from above a skill's folder. `prefix` leads from where they apply to that folder, and ends in `/`. */
export interface OuterRules {
  prefix: string;
  text: string;
}

/** Takes a path in a skill, a folder's with a final `/`. Gives the start of it that must not be sent, if any. */
export type OutgoingFilter = (path: string) => string | undefined;

/**
 * The one rule for which of a skill's files may leave a machine, shared by the command, the pages and the server.
 * `readRules` gives the text of a `.gitignore` of the skill. `outer` is ordered from the weakest rules.
 *
 * @example outgoingFilter(() => 'build/')('build/a.js'); // 'build/'
 */
export function outgoingFilter(
  readRules: (path: string) => string | undefined,
  outer: readonly OuterRules[] = [],
): OutgoingFilter {
  const [isLitter, isPrivate] = [rulesOf(litter), rulesOf(privateByName)];
  const above = outer.map(({ prefix, text }) => ({ prefix, rules: sparingTheSkill(text, prefix) }));
  const folders = new Map<string, { rules: Ignore; exceptions: Ignore } | undefined>();
  const ownRules = (folder: string) => {
    if (!folders.has(folder)) {
      const text = readRules(folder + ignoreFileName);
      const named = text?.match(/(?<=^!)[^*\r\n]+$/gm) ?? [];
      const rules = folder ? rulesOf(text ?? '') : sparingTheSkill(text ?? '', '');
      folders.set(folder, text ? { rules, exceptions: rulesOf(named) } : undefined);
    }
    return folders.get(folder);
  };

  const isLeftOut = (path: string, parents: string[]): boolean => {
    const own = parents.flatMap((folder) => {
      const found = ownRules(folder);
      return found ? { ...found, path: path.slice(folder.length) } : [];
    });
    if (isLitter.ignores(path)) return true;
    if (isPrivate.ignores(path) && !own.some((list) => list.exceptions.ignores(list.path))) return true;
    return [...above.map(({ prefix, rules }) => ({ rules, path: prefix + path })), ...own].reduce((soFar, list) => {
      const { ignored, unignored } = list.rules.test(list.path);
      return ignored || (soFar && !unignored);
    }, false);
  };

  return (path) => {
    const parents = [''];
    for (const segment of path.match(/[^/]+\/?/g) ?? []) {
      const start = parents.at(-1)! + segment;
      if (isLeftOut(start, parents)) return start;
      parents.push(start);
    }
    return undefined;
  };
}

/** Sorts files that are all at hand, such as an archive's. A folder that is left out is named once. */
export async function sortOutgoing<File extends { path: string }>(
  files: readonly File[],
  read: (file: File) => Uint8Array | Promise<Uint8Array>,
): Promise<{ kept: File[]; leftOut: string[] }> {
  const texts = new Map<string, string>();
  for (const file of files) {
    if (`/${file.path}`.endsWith(`/${ignoreFileName}`))
      texts.set(file.path, new TextDecoder().decode(await read(file)));
  }
  const filter = outgoingFilter((path) => texts.get(path));
  const starts = files.map(({ path }) => filter(path));
  return {
    kept: files.filter((_, index) => !starts[index]),
    leftOut: [...new Set(starts.filter((start) => start !== undefined))].sort(),
  };
}

/** A rule that ignores the whole skill, as `.claude/` does, says nothing about its files. The other rules still do. */
function sparingTheSkill(text: string, prefix: string): Ignore {
  const hidesSkill = (lines: string) => rulesOf(lines).ignores(prefix + manifestName);
  return rulesOf(hidesSkill(text) ? text.split(/\r?\n/).filter((line) => !hidesSkill(line)) : text);
}

function rulesOf(lines: string | string[]): Ignore {
  return ignore({ allowRelativePaths: true }).add(lines);
}
