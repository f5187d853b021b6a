import { hasCode, SkillmoatError } from '../../error.ts';
import { limitsOf } from '../../policy/policy.ts';
import { createBundle, type Bundle, type SkillFile } from '../../skill/bundle.ts';
import { assertWithinLimits, limitMeter } from '../../skill/limits.ts';
import { readBundle } from '../../skill/tree/read-bundle.ts';
import { childPath, parentPath, type Tree } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { sortedUnique } from '../../text/order.ts';
import type { LockedOptions } from '../fetch-locked.ts';
import { treeOfCommit } from '../kinds/git/commit-tree.ts';
import { fetchLargeFiles } from '../kinds/git/large-files.ts';
import { pointerIn } from '../kinds/git/pointer.ts';
import { submoduleSource } from '../kinds/git/submodules.ts';
import { sourceOf } from '../kinds/registry.ts';
import { assertHostApproved } from '../other-hosts.ts';
import type { Session } from '../session.ts';
import { assertSourceAllowed } from '../source-policy.ts';
import type { SourcedSkill } from '../source.ts';
import { adapted } from './adaptation.ts';

/** A submodule or Git LFS pointer of a skill that is still without its content. */
export interface Gap {
  path: string;
  error: SkillmoatError;
}

/** A commit, and the folder of it that a bundle holds. */
interface Place {
  url: string;
  tree: Tree;
  folder: string;
  depth: number;
}

const deepestSubmodule = 4;

/**
 * The skill with the files of its submodules, at their pinned commits, and with the content behind its Git LFS pointers.
 * `only` names the paths to fill, as a lock records them. What cannot be fetched is a gap; what policy refuses, or does
 * not match its pointer, is an error.
 */
export async function filled(
  session: Session,
  skill: SourcedSkill,
  options: LockedOptions,
  only?: readonly string[],
): Promise<{ skill: SourcedSkill; gaps: Gap[] }> {
  const [gaps, fetched, limits] = [[] as Gap[], [] as string[], limitsOf(options.policy)];
  const meter = limitMeter(limits, skill.name);
  const isWanted = (path: string) => only?.includes(path) ?? true;
  const attempt = <T>(paths: string[], action: Promise<T>) =>
    action.catch((error: unknown) => {
      if (
        !(error instanceof SkillmoatError) ||
        hasCode(error, 'policy_refused', 'digest_mismatch', 'corrupt_repository')
      )
        throw error;
      gaps.push(...paths.map((path) => ({ path, error })));
      return undefined;
    });

  const submodule = async ({ url, tree, folder, depth }: Place, path: string, prefix: string): Promise<Bundle> => {
    const entry = await entryAt(tree, childPath(folder, path));
    const source =
      entry && depth < deepestSubmodule
        ? await submoduleSource(session.context, tree, url, entry)
        : 'it is nested too deeply';
    if (typeof source === 'string') throw new SkillmoatError('unsupported_source', source);
    assertSourceAllowed(options.policy, source, options.root);
    await assertHostApproved(session.context, url, source.url, `the submodule ${prefix}${path}`);
    const mirror = session.mirror(source.url);
    const [commit] = await mirror.commits([source.ref!]);
    if (!commit) throw new SkillmoatError('commit_gone', `${mirror.url} does not have the commit ${source.ref}`);
    const inner = treeOfCommit(mirror, commit);
    const bundle = await readBundle(inner, inner.root, { limits });
    for (const file of bundle.files) meter(file.path, file.bytes.length);
    return fill(bundle, { url: source.url, tree: inner, folder: '', depth: depth + 1 }, `${prefix}${path}/`);
  };

  const fill = async (bundle: Bundle, place: Place, prefix: string): Promise<Bundle> => {
    const pointers = new Map(
      bundle.files.flatMap(({ path, bytes }) => {
        const pointer = pointerIn(bytes);
        return pointer && isWanted(prefix + path) ? [[path, pointer] as const] : [];
      }),
    );
    const download = async () => {
      for (const [path, { size }] of pointers) meter(path, size);
      return fetchLargeFiles(session.context, place.tree, place.url, [...pointers.values()]);
    };
    const contents = await attempt(
      [...pointers.keys()].map((path) => prefix + path),
      download(),
    );
    const files: SkillFile[] = bundle.files.map((file) => {
      const bytes = pointers.has(file.path) ? contents?.get(pointers.get(file.path)!.oid) : undefined;
      if (bytes) fetched.push(prefix + file.path);
      else if (contents && pointers.has(file.path))
        gaps.push({ path: prefix + file.path, error: new SkillmoatError('not_found', 'its host does not have it') });
      return bytes ? { ...file, bytes } : file;
    });
    const oddities = [];
    for (const oddity of bundle.oddities) {
      const { kind, path } = oddity;
      const inner =
        kind === 'submodule' &&
        isWanted(prefix + path) &&
        (await attempt([prefix + path], submodule(place, path, prefix)));
      const within = <T extends { path: string }>(each: T) => ({ ...each, path: `${path}/${each.path}` });
      oddities.push(...(inner ? inner.oddities.map(within) : [oddity]));
      if (!inner) continue;
      files.push(...inner.files.map(within));
      fetched.push(prefix + path);
    }
    return createBundle(files, oddities);
  };

  const [source, tree] = [skill.origin.commit ? sourceOf(skill.origin, options.root) : undefined, skill.foundIn?.tree];
  if (source?.kind !== 'git' || !tree) return { skill, gaps };
  const bundle = await fill(
    skill.bundle,
    { url: source.url, tree, folder: parentPath(skill.origin.skillPath ?? ''), depth: 0 },
    '',
  );
  assertWithinLimits(bundle.files, limits, skill.name);
  return { skill: adapted(skill, bundle, { fetched: sortedUnique(fetched) }), gaps };
}
