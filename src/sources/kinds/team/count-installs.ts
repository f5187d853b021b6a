import { SkillmoatError } from '../../../error.ts';
import { connect, inPassing } from '../../../protocol/connect.ts';
import type { Context } from '../../../settings/context.ts';
import { currentServer } from '../../../settings/team-credentials.ts';
import { groupBy } from '../../../text/order.ts';

export interface CountedInstall {
  name: string;
  digest: string;
  agents: string[];
}

const mostInOneReport = 500;

/** Tells the team's server of installs from its directory. A count that does not arrive is no failure of the install. */
export async function countInstalls(context: Context, installs: readonly CountedInstall[]): Promise<void> {
  try {
    const server = currentServer(context);
    if (!server.token) return;
    for (const group of groupBy(installs, ({ agents }) => agents.join()).values()) {
      for (let start = 0; start < group.length; start += mostInOneReport) {
        const skills = group.slice(start, start + mostInOneReport).map(({ name, digest }) => ({ name, digest }));
        await connect(context, inPassing, server).reportInstalls({ body: { skills, agents: group[0].agents } });
      }
    }
  } catch (error) {
    if (!(error instanceof SkillmoatError)) throw error;
  }
}
