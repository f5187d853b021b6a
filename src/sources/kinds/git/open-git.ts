import { SkillmoatError, usageError } from '../../../error.ts';
import { closest } from '../../../text/closest.ts';
import { matchOffers } from '../../match-offers.ts';
import type { GitSource, OpenSource, Origin } from '../../source.ts';
import { treeSource, type TreeSourceOptions } from '../../tree-source.ts';
import { treeOfCommit } from './commit-tree.ts';
import type { Commit, Mirror } from './mirror.ts';

/** Opens a repository at its ref, or its default branch. */
export async function openGit(
  mirror: Mirror,
  source: GitSource,
  warn?: (message: string) => void,
): Promise<OpenSource> {
  const { ref, subpath } = source.refAndPath ? await splitRefAndPath(mirror, source.refAndPath) : source;
  const { id, refType } = await resolveRef(mirror, ref);
  const [commit] = await mirror.commits([id]);
  if (!commit) throw await unknownRef(mirror, ref ?? id);
  return openCommit(
    mirror,
    commit,
    { ...originOf(mirror, source), ...(ref && { ref: refType === 'commit' ? commit.id : ref, refType }) },
    { subpath, warn },
  );
}

export function openCommit(
  mirror: Mirror,
  commit: Commit,
  origin: Origin,
  options: Pick<TreeSourceOptions, 'subpath' | 'warn'> = {},
): OpenSource {
  return treeSource(treeOfCommit(mirror, commit), {
    origin: { ...origin, commit: commit.id },
    ...options,
    rootName: mirror.url
      .replace(/(\.git)?\/*$/, '')
      .split(/[/:]/)
      .at(-1)!,
    publishedAt: commit.committedAt,
  });
}

/** Decides whether the X of `owner/repo@X` is a skill or a tag. */
export async function settleSkillOrTag(mirror: Mirror, source: GitSource): Promise<GitSource & { skill?: string }> {
  const { skillOrTag: word = '', ...plain } = source;
  const isTag = (await mirror.refs()).has(`refs/tags/${word}`);
  const isSkill = matchOffers(await (await openGit(mirror, plain)).discover([word]), word).length > 0;
  if (isTag !== isSkill) return isTag ? { ...plain, ref: word } : { ...plain, skill: word };

  const name = [source.repository ?? mirror.url, source.subpath].filter(Boolean).join('/');
  const message = `"${word}" is ${isTag ? 'both a skill and' : 'neither a skill nor'} a tag of ${name}`;
  const hint = `write \`${name} --skill ${word}\` for a skill, or \`${name}#${word}\` for a tag, branch or commit`;
  throw isTag ? usageError(message, hint) : new SkillmoatError('skill_not_found', message, { hint });
}

function originOf(mirror: Mirror, { type, repository }: GitSource): Origin {
  return { source: repository ?? mirror.url, sourceUrl: mirror.url, sourceType: type };
}

/** A full id is always a commit, whatever refs the remote has. Otherwise a tag comes before a branch, as in git. */
async function resolveRef(
  mirror: Mirror,
  ref: string | undefined,
): Promise<{ id: string; refType?: Origin['refType'] }> {
  if (ref && /^([\da-f]{40}|[\da-f]{64})$/i.test(ref)) return { id: ref.toLowerCase(), refType: 'commit' };
  if (!ref || ref === 'HEAD') {
    const id = await mirror.head();
    if (id) return { id };
    throw new SkillmoatError('ref_not_found', `${mirror.url} has no default branch`, {
      hint: 'name a branch, as in SOURCE#main',
    });
  }
  const refs = await mirror.refs();
  const name = [`refs/tags/${ref}`, `refs/heads/${ref}`, ref].find((candidate) => refs.has(candidate));
  if (name) return { id: refs.get(name)!, refType: name.startsWith('refs/tags/') ? 'tag' : 'branch' };
  if (/^[\da-f]{4,63}$/i.test(ref)) return { id: ref.toLowerCase(), refType: 'commit' };
  throw await unknownRef(mirror, ref);
}

async function splitRefAndPath(mirror: Mirror, refAndPath: string): Promise<{ ref: string; subpath: string }> {
  const refs = await mirror.refs();
  const segments = refAndPath.split('/');
  const isRef = (name: string) => refs.has(`refs/heads/${name}`) || refs.has(`refs/tags/${name}`);
  const length = segments.findLastIndex((_segment, index) => isRef(segments.slice(0, index + 1).join('/'))) + 1 || 1;
  return { ref: segments.slice(0, length).join('/'), subpath: segments.slice(length).join('/') };
}

async function unknownRef(mirror: Mirror, ref: string): Promise<SkillmoatError> {
  const near = closest(
    ref,
    [...(await mirror.refs()).keys()].map((name) => name.replace(/^refs\/\w+\//, '')),
  );
  return new SkillmoatError('ref_not_found', `${mirror.url} has no branch, tag or commit "${ref}"`, {
    hint: near && `did you mean ${near}?`,
  });
}
