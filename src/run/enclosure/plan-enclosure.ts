import { existsSync } from 'node:fs';
import { SkillmoatError } from '../../error.ts';
import { isInside } from '../../files/read.ts';
import { enclosureProblem } from '../../guard/sandbox/bubblewrap.ts';
import type { Context } from '../../settings/context.ts';
import { keptFromRuns, serverDataHere } from '../../settings/kept-from-runs.ts';
import { userSettingsPath } from '../../settings/settings-file.ts';
import type { PlannedSkill } from '../plan/admit-skills.ts';
import type { RunOptions } from '../plan/options.ts';
import { fromHome, type RunSettings } from '../settings.ts';

export interface Enclosure {
  /** What the run may write outside its worktree, and the sockets that it may use. */
  opened: string[];
  /** Those of them that have to be made first. */
  missing: string[];
}

const outsidePath = /^(~\/|\/)/;
const fromFirstWildcard = /\/[^/]*\*.*/;

/** Nothing where this machine cannot enclose a run. */
export function planEnclosure(
  context: Context,
  settings: RunSettings,
  skills: PlannedSkill[],
  { mustEnclose, checkout }: Pick<RunOptions, 'mustEnclose' | 'checkout'>,
): Enclosure | undefined {
  const problem = enclosureProblem(context);
  if (problem) {
    const { reason, hint } = problem;
    if (mustEnclose) throw new SkillmoatError('no_enclosure', reason, { kind: 'refused', hint });
    // A server says itself whose runs may do without.
    const exposed = !checkout && !settings.allowUnenclosed && serverDataHere(context);
    if (exposed)
      throw new SkillmoatError('no_enclosure', `this run could read the server's keys in ${exposed}: ${reason}`, {
        kind: 'refused',
        hint: `${hint}, give the server an account of its own, or set runs.allowUnenclosed in ${userSettingsPath(context)}`,
      });
    if (keptFromRuns(context).paths.length > 0)
      context.warn(`this run can read the secrets of this machine's server or runner: ${reason}`);
    return undefined;
  }
  // The grants of a server's run are its member's choice, which the machine's owner never approved.
  const granted = checkout ? [] : skills.flatMap(({ grant }) => grant.writes ?? []);
  const roots = granted.map((glob) => glob.replace(fromFirstWildcard, '')).filter((path) => outsidePath.test(path));
  const isOurs = (path: string) => Object.values(context.folders).some((own) => isInside(own, path));
  const opened = [...settings.open, ...roots].map((path) => fromHome(context, path)).filter((path) => !isOurs(path));
  return { opened, missing: opened.filter((path) => !existsSync(path)) };
}
