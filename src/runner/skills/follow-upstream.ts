import { policyForCopying } from '../../policy/policy.ts';
import type { CommandInput, CommandResult } from '../../protocol/link/commands.ts';
import { serverApi } from '../../run/server-api.ts';
import { changedUpstream } from '../../team/vendor/changed-upstream.ts';
import { sendCopies } from '../../team/vendor/send-copies.ts';
import { installPolicy } from '../policy.ts';
import { withScratch, type LocalRunner } from '../runner.ts';
import { underTeamRules } from '../runs/team-rules.ts';
import { allowedSource } from './allowed-source.ts';

/** Submits upstream's changes. As for an install, it fetches only from the runner's own list of hosts. */
export function followUpstream(
  runner: LocalRunner,
  { skills, others, team }: CommandInput<'followUpstream'>,
): Promise<CommandResult<'followUpstream'>> {
  return withScratch(runner, async (root) => {
    const context = underTeamRules({ ...runner.context, cwd: root }, team);
    const policy = policyForCopying(await installPolicy({ ...runner, context }));
    const admit = (url: string) => void allowedSource(runner, url);
    const copies = await changedUpstream(context, skills, { policy, root, others, admit });
    await sendCopies(context, copies, serverApi(context, runner.server).submitFromUpstream);
    return { outcomes: copies.map(({ name, status, reason, version }) => ({ name, status, reason, version })) };
  });
}
