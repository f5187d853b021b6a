import { dirname, join, relative } from 'node:path';
import type { AdapterId } from '../../agents/registry.ts';
import { statOf } from '../../files/read.ts';
import { commitAll } from '../../git/commit.ts';
import { assertSignedIn } from '../../git/gh.ts';
import { originRepository } from '../../git/github-repository.ts';
import { fetchBase } from '../../git/worktree.ts';
import { remove } from '../../install/commands/remove.ts';
import { projectScope } from '../../project/scope.ts';
import type { ProjectPlace } from '../../protocol/link/commands.ts';
import type { SkillChange } from '../../protocol/link/skills.ts';
import type { Context } from '../../settings/context.ts';
import { installPolicy } from '../policy.ts';
import { allowedRepository } from '../projects/project.ts';
import type { LocalRunner } from '../runner.ts';
import { withChangeWorktree } from './change-worktree.ts';
import { installCopy, removal, type ApprovedPreview } from './install-copy.ts';
import { changingProposals } from './mend-proposals.ts';
import { describeInstall, describeRemoval, type Proposal } from './proposal-text.ts';
import { propose } from './propose.ts';

interface Edit {
  change: SkillChange;
  /** Absent if there is nothing to propose. */
  proposal?: Proposal;
  /** Paths to commit even where git would ignore them. */
  written?: string[];
}

export function installInProject(
  runner: LocalRunner,
  project: ProjectPlace,
  agent: AdapterId,
  approved: ApprovedPreview,
): Promise<SkillChange> {
  return byPullRequest(runner, project, async (context) => {
    const scope = projectScope(context, context.cwd);
    const policy = await installPolicy(runner, scope.root);
    const { change, folders, reviews } = await installCopy(context, { scope, policy, agent }, approved);
    const places = folders.map((folder) => relative(scope.root, folder));
    return {
      change,
      proposal: reviews[0] && describeInstall(approved.skill, reviews, places),
      written: [scope.lockPath, ...folders, ...folders.map((folder) => join(dirname(folder), '.gitattributes'))],
    };
  });
}

/** A hand-written skill can go too: git keeps it, and the pull request is reviewed. */
export function removeFromProject(runner: LocalRunner, project: ProjectPlace, word: string): Promise<SkillChange> {
  return byPullRequest(runner, project, async (context) => {
    const warnings: string[] = [];
    const noting = { ...context, warn: (message: string) => void warnings.push(message) };
    const [outcome] = await remove(noting, { skills: [word], yes: true, discard: true });
    return { change: removal(outcome!.name), proposal: describeRemoval(outcome!, warnings) };
  });
}

/** Makes an edit on the newest `origin/<base>`, in a worktree of its own, and proposes it as one commit. */
async function byPullRequest(
  runner: LocalRunner,
  { path, base }: ProjectPlace,
  edit: (context: Context) => Promise<Edit>,
): Promise<SkillChange> {
  const { env } = runner.context;
  const repository = await allowedRepository(runner, path);
  const checkout = { cwd: repository, env };
  await assertSignedIn(checkout, await originRepository(checkout));

  return changingProposals(runner, repository, async () => {
    const baseCommit = await fetchBase(runner.context, repository, base);
    return withChangeWorktree(runner, repository, baseCommit, async (cwd) => {
      const { change, proposal, written = [] } = await edit({ ...runner.context, cwd });
      const commit = proposal && (await commitAll({ cwd, env }, proposal.message, written.filter(statOf)));
      if (!proposal || !commit) return { ...change, action: 'unchanged' };
      const pullRequest = await propose(checkout, { ...proposal, commit, base, baseCommit });
      return { ...change, pullRequest: { ...pullRequest, branch: proposal.branch } };
    });
  });
}
