import type { Context } from '../../settings/context.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { limitMeter, type Limits } from '../../skill/limits.ts';
import { ignoreFileName, outgoingFilter } from '../../skill/outgoing.ts';
import { childPath, foldersAbove, type Tree } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { findSecrets } from '../../text/find-secrets.ts';
import { ignoredPaths } from '../kinds/folder/ignored-paths.ts';
import type { Origin } from '../source.ts';

/** Reads files by their paths in a source. For one that must not be brought into a skill, it gives the reason. */
export type OutsideReader = (paths: readonly string[]) => Promise<(SkillFile | string)[]>;

/** The one gate for files from outside a skill's folder: nothing that is ignored, private by name or holds a secret. */
export function outsideReader(context: Context, tree: Tree, origin: Origin, limits: Limits): OutsideReader {
  const meter = limitMeter(limits);
  const rules = new Map<string, string | undefined>();
  let byGit: ReturnType<ReturnType<typeof ignoredPaths>> | undefined;

  return async (paths) => {
    const entries = await Promise.all(paths.map((path) => entryAt(tree, path)));
    const files = entries.filter((entry) => entry?.kind === 'file').map((entry) => entry!);
    await tree.prefetch?.(files);
    await readRules(tree, [...paths, ...files.map(({ path }) => path)], rules);
    if (origin.sourceType === 'local') byGit ??= ignoredPaths(context, [origin.source])(origin.source);
    const { isIgnored, outer } = (await byGit) ?? {};
    const filter = outgoingFilter((path) => rules.get(path), outer);
    const isLeftOut = (path: string) =>
      filter(path) ?? [path, ...foldersAbove(path)].some((up) => up && isIgnored?.(up));

    const allowed = entries.map((entry, index) =>
      entry?.kind !== 'file'
        ? 'is not in the source'
        : isLeftOut(paths[index]!) || isLeftOut(entry.path)
          ? 'is ignored or private'
          : entry,
    );
    const readable = allowed.filter((entry) => typeof entry !== 'string');
    const contents = (await tree.read(readable, ({ path }, size) => meter(path, size))).values();
    return allowed.map((entry, index) => {
      if (typeof entry === 'string') return entry;
      const content = contents.next().value!;
      const [secret] = findSecrets(new TextDecoder().decode(content.bytes));
      return secret ? `holds ${secret.kind}` : { ...content, path: paths[index]! };
    });
  };
}

/** Has the next fetch bring what reading these paths will take. */
export async function announceOutside(tree: Tree, paths: readonly string[]): Promise<void> {
  const entries = await Promise.all([...paths, ...rulesAbove(paths)].map((path) => entryAt(tree, path)));
  await tree.prefetch?.(entries.flatMap((entry) => (entry?.kind === 'file' ? entry : [])));
}

function rulesAbove(paths: readonly string[]): Set<string> {
  return new Set(paths.flatMap(foldersAbove).map((folder) => childPath(folder, ignoreFileName)));
}

/** Adds the text of each `.gitignore` above these paths to `rules`. */
async function readRules(tree: Tree, paths: string[], rules: Map<string, string | undefined>): Promise<void> {
  const unread = [...rulesAbove(paths)].filter((place) => !rules.has(place));
  const entries = await Promise.all(unread.map((place) => entryAt(tree, place)));
  const present = entries.flatMap((entry) => (entry?.kind === 'file' ? entry : []));
  const meter = limitMeter({ files: Infinity, fileBytes: 1024 ** 2, totalBytes: Infinity }, 'the source');
  const contents = (await tree.read(present, ({ path }, size) => meter(path, size))).values();
  unread.forEach((place, index) =>
    rules.set(
      place,
      entries[index]?.kind === 'file' ? new TextDecoder().decode(contents.next().value!.bytes) : undefined,
    ),
  );
}
