import { appendFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { hasCode, SkillmoatError } from '../error.ts';
import { readText, realPath, statOf } from '../files/read.ts';
import { git, tryGit } from '../git/git.ts';
import { policyName } from '../policy/load-policy.ts';
import { readLock } from '../project/lock-file.ts';
import { projectScope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { asResult } from '../sources/fetch-locked.ts';
import { code } from '../text/markdown.ts';
import { mappingOf, parseJson } from '../text/record.ts';
import { commentText, type PullRequestReport } from './comment-text.ts';
import { log, runGate } from './gate.ts';
import { lockChanges } from './lock-changes.ts';
import { postComment } from './post-comment.ts';
import { understatements } from './understated.ts';

const parentLine = /^parent (\w+)$/gm;

/** The GitHub Action: gates the project and, for a pull request, reports its lock's changes. Resolves to whether it passed. */
export async function reviewPullRequest(context: Context): Promise<boolean> {
  const { env } = context;
  const scope = projectScope(context);
  const pull = mappingOf(mappingOf(parseJson(readText(env.GITHUB_EVENT_PATH ?? '') ?? '')).pull_request);
  const top = await git(['rev-parse', '--show-toplevel'], context);
  const folder = relative(realPath(top), realPath(scope.root)).replaceAll(sep, '/');
  const base = typeof pull.number === 'number' ? await baseOf(context, pull) : undefined;
  // Nothing that reads the pull request's files needs the token that can comment on it.
  const withoutToken = { ...context, env: { ...env, INPUT_TOKEN: undefined } };
  const steps = runGate(withoutToken, statOf(scope.lockPath) !== undefined);
  const passed = steps.every((step) => step.passed);
  if (!base) return passed;

  const difference = await changesSince(withoutToken, base);
  const text = commentText({ folder, steps, ...difference });
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, `${text}\n`);
  if (env.INPUT_COMMENT === 'false') return passed;
  const checkout = {
    cwd: context.cwd,
    env: {
      ...env,
      GH_TOKEN: env.INPUT_TOKEN,
      GH_ENTERPRISE_TOKEN: env.INPUT_TOKEN,
      GH_HOST: URL.parse(env.GITHUB_SERVER_URL ?? '')?.host,
    },
  };
  const onlyUpdate = passed && difference.changes.length + difference.notes.length === 0;
  await postComment(
    checkout,
    { repository: env.GITHUB_REPOSITORY!, number: Number(pull.number) },
    { folder, text, onlyUpdate },
  ).catch((error: unknown) => {
    if (!hasCode(error, 'gh_failed', 'gh_missing')) throw error;
    log(error.message);
    process.stdout.write(
      "::warning::Skillmoat could not comment, as with a fork's token. Its report is in the job's summary.\n",
    );
  });
  return passed;
}

/** A pull request is checked out merged into its branch's newest commit, which may be later than the event's. */
async function baseOf(context: Context, pull: Record<string, unknown>): Promise<string> {
  const [headers = ''] = (await git(['cat-file', 'commit', 'HEAD'], context)).split('\n\n');
  const [first, second] = Array.from(headers.matchAll(parentLine), ([, id]) => id);
  const base = String(second === mappingOf(pull.head).sha ? first : mappingOf(pull.base).sha);
  if ((await tryGit(['cat-file', '-e', '--end-of-options', `${base}^{commit}`], context)).code === 0) return base;
  const fetched = await tryGit(
    ['fetch', '--quiet', '--no-tags', '--depth=1', '--end-of-options', 'origin', base],
    context,
  );
  if (fetched.code === 0) return base;
  throw new SkillmoatError(
    'no_base',
    `the commit that the pull request is based on cannot be fetched: ${fetched.stderr.trim()}`,
    {
      hint: 'give actions/checkout `fetch-depth: 2`',
    },
  );
}

async function changesSince(context: Context, base: string): Promise<Pick<PullRequestReport, 'changes' | 'notes'>> {
  const scope = projectScope(context);
  const inProject = { ...context, cwd: scope.root };
  const policies = await git(['diff', '--name-only', base, 'HEAD', '--', `:(top,glob)**/${policyName}`], inProject);
  const notes = policies ? [`**It changes ${code(policyName)}, and the gate used the changed policy.**`] : [];
  const earlier = await tryGit(['cat-file', 'blob', `${base}:./${relative(scope.root, scope.lockPath)}`], inProject);
  try {
    const text = earlier.code === 0 ? new TextDecoder().decode(earlier.stdout) : '{ "version": 1, "skills": {} }';
    const [before, after] = [readLock({ ...scope, lockPath: "the base's lock" }, text), readLock(scope)];
    const understated = await understatements(context, scope, before, after).catch((error: unknown) => {
      notes.push(`**The lock was not compared with the skills' files:** ${code(asResult(error).message)}`);
      return undefined;
    });
    return { changes: lockChanges(before, after, understated), notes };
  } catch (error) {
    if (!hasCode(error, 'invalid_lock')) throw error;
    return { changes: [], notes: [...notes, `**The locks cannot be compared:** ${code(error.message)}`] };
  }
}
