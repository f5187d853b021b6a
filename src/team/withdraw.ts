import { SkillmoatError } from '../error.ts';
import { allPages } from '../protocol/all-pages.ts';
import { connect } from '../protocol/connect.ts';
import type { Context } from '../settings/context.ts';
import { requireSlug } from '../skill/strict-manifest.ts';

export interface Withdrawal {
  name: string;
  withdrawn: number[];
}

/** Takes back the user's pending versions of a skill, or the one that is named. The server deletes their files. */
export async function withdrawFromTeam(
  context: Context,
  { name, version }: { name: string; version?: number },
): Promise<Withdrawal> {
  requireSlug(name);
  const api = connect(context);
  const pendingVersions = async () => {
    const [me, all] = await Promise.all([
      api.getMe(),
      allPages((query) => api.listSkillVersions({ params: { name }, query })),
    ]);
    return all
      .filter(({ status, submittedBy }) => status === 'pending' && submittedBy.id === me.id)
      .map((each) => each.version);
  };
  const withdrawn = version ? [version] : await pendingVersions();
  if (withdrawn.length === 0)
    throw new SkillmoatError('not_found', `no version of ${name} that you submitted waits for review`, {
      hint: 'ask an admin to purge one that has been decided on',
    });
  for (const each of withdrawn) await api.withdrawSkill({ params: { name, version: each } });
  return { name, withdrawn };
}
