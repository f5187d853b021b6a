import { setTimeout } from 'node:timers/promises';
import { hasCode, SkillmoatError } from '../error.ts';
import { missingIdentity } from '../git/commit.ts';
import { gh } from '../git/gh.ts';
import { git, tryGit } from '../git/git.ts';
import { pushBranch, remoteTip } from '../git/push.ts';
import type { Checkout } from '../git/worktree.ts';
import type { Bundle } from '../skill/bundle.ts';
import type { Registry } from './registry.ts';

/** Clones a registry's history without its files, and returns the branch that was cloned. */
export async function cloneRegistry(clone: Checkout, { url }: Registry, base?: string): Promise<string> {
  const flags = [
    '--quiet',
    '--bare',
    '--template=',
    '--single-branch',
    '--no-tags',
    '--filter=blob:none',
    '--origin=origin',
  ];
  // Someone who signed in only with `gh` has no git credentials of their own.
  const signIn = '--config=credential.helper=!gh auth git-credential';
  const words = ['clone', ...flags, signIn, ...(base ? [`--branch=${base}`] : []), '--', url, '.'];
  await git(words, { ...clone, timeoutMs: 300_000 });
  if (!(await objectAt(clone, 'HEAD'))) {
    throw new SkillmoatError('empty_registry', `${url} has no commit to open a pull request against`, {
      hint: 'push a first commit to it, such as a README',
    });
  }
  return git(['symbolic-ref', '--short', 'HEAD'], clone);
}

/** The id of what a revision such as `HEAD:skills/pdf` names, if anything. */
export async function objectAt(clone: Checkout, revision: string): Promise<string | undefined> {
  return (await tryGit(['rev-parse', '--quiet', '--verify', revision], clone)).stdout.toString().trim() || undefined;
}

/**
 * Makes a commit on top of `HEAD` in which a folder holds exactly this bundle. There is no checkout, so the registry's
 * links, ignore rules and line-end settings cannot alter or divert a file.
 */
export async function commitBundle(clone: Checkout, folder: string, bundle: Bundle, message: string): Promise<string> {
  const committer = await git(['var', 'GIT_COMMITTER_IDENT'], { ...clone, config: await missingIdentity(clone) });
  const data = (bytes: Uint8Array) => [`data ${bytes.length}\n`, bytes, '\n'];
  const quoted = (path: string) => `"${path.replaceAll('"', '\\"')}"`;
  const script = [
    `commit refs/publish\ncommitter ${committer}\n`,
    ...data(Buffer.from(`${message}\n`)),
    `from HEAD^0\nD ${quoted(folder)}\n`,
    ...bundle.files.flatMap(({ path, bytes, executable }) => [
      `M ${executable ? 755 : 644} inline ${quoted(`${folder}/${path}`)}\n`,
      ...data(bytes),
    ]),
  ];
  await git(['fast-import', '--quiet'], { ...clone, input: Buffer.concat(script.map((part) => Buffer.from(part))) });
  return git(['rev-parse', 'refs/publish'], clone);
}

/** Pushes to the registry or, for someone who may not, to their fork. Returns the pull request's head. */
export async function pushProposal(
  clone: Checkout,
  registry: Registry,
  branch: string,
  commit: string,
): Promise<string> {
  try {
    await pushOnce(clone, 'origin', branch, commit);
    return branch;
  } catch (error) {
    if (!hasCode(error, 'push_failed') || !/denied|\b403\b|write access/i.test(error.message)) throw error;
  }
  const [host, ...path] = registry.repository.split('/');
  const name = path.join('/');
  const fork = await gh(
    ['api', `--hostname=${host}`, '--method=POST', `repos/${name}/forks`, '--jq=.full_name'],
    clone,
  );
  const cut = registry.url.lastIndexOf(name);
  const url = `${registry.url.slice(0, cut)}${fork}.git`;
  // GitHub answers before a new fork is ready.
  const isReady = async () =>
    (await tryGit(['ls-remote', '--', url, 'HEAD'], { ...clone, timeoutMs: 60_000 })).code === 0;
  for (let tries = 0; tries < 30 && !(await isReady()); tries++) await setTimeout(1000);
  await pushOnce(clone, url, branch, commit);
  return `${fork.split('/')[0]}:${branch}`;
}

/** A branch is named for its content, so one that exists is from an earlier try and is kept. */
async function pushOnce(clone: Checkout, remote: string, branch: string, commit: string): Promise<void> {
  if (!(await remoteTip(clone, remote, branch))) await pushBranch(clone, branch, { remote, commit });
}
