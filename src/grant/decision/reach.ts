import { actEntry, actKinds, holdsAct } from '../../programs/acts.ts';
import { isThisMachine } from '../../programs/hosts.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { dynamic } from '../capability.ts';
import { coversPath, listsPath } from '../tools/permits-path.ts';
import { listedHosts } from '../tools/permits-tool.ts';
import type { ToolRule } from '../tools/tool-rule.ts';
import type { Act, PathAct, Places } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { grantFlag, isBelow, isUnplaced, shortPath, type Objection } from './objection.ts';

/** What a skill's grant has against the paths and hosts that an act reaches, whatever tools it declares. */
export function againstReach(act: Act, skill: ActiveSkill, rules: ToolRule[], places: Places): Objection | undefined {
  if (act.kind === 'path' && act.sensitive) return againstSensitive(act, skill, places);
  const { hosts = [], commands = [], acts = [] } = skill.grant;
  if (act.kind === 'program' && actKinds[act.act.kind].class !== 'consequential' && !holdsAct(acts, act.act)) {
    const reason = `would run \`${act.act.command}\`, which ${actKinds[act.act.kind].words}`;
    return { verdict: 'ask', reason, flags: grantFlag('act', actEntry(act.act)) };
  }
  if (act.kind === 'host' && act.registry && !hosts.includes(act.host)) {
    const reason = `was not granted switching a package registry to ${act.host}`;
    return { verdict: 'ask', reason, flags: grantFlag('host', act.host) };
  }
  if (skill.turn === 'earlier') return undefined;

  if (act.kind === 'host') {
    const { host } = act;
    if (isThisMachine(host) || [...hosts, ...listedHosts(rules)].some((pattern) => matchesWildcard(pattern, host)))
      return undefined;
    const named = host === dynamic ? 'a host that is only known at run time' : host;
    return { verdict: 'ask', reason: `was not granted contact with ${named}`, flags: grantFlag('host', host) };
  }
  if (act.kind === 'unclear' && !commands.includes(dynamic)) {
    const reason = `would run a command line that cannot be judged: ${act.reason}`;
    return { verdict: 'ask', reason, flags: grantFlag('command', dynamic) };
  }
  if (act.kind !== 'path' || act.access === 'read' || isOrdinary(act.path, skill, places)) return undefined;
  const named = rules.filter((rule) => 'pattern' in rule);
  if (listsPath(named, 'write', act.path, { ...places, skill: skill.folder })) return undefined;
  if (skill.paths.some(({ access, glob }) => access === 'write' && coversPath(glob, act.path))) return undefined;
  const short = shortPath(act.path, places);
  return {
    verdict: 'ask',
    reason: `was not granted writing ${short}, which is outside the project`,
    flags: grantFlag('write', short),
  };
}

function againstSensitive(act: PathAct, skill: ActiveSkill, places: Places): Objection | undefined {
  const granted = skill.paths.some(
    ({ access, glob, sensitive }) =>
      access === act.access && (sensitive ? coversPath(glob, act.path) : glob === act.path),
  );
  if (granted) return undefined;
  const short = shortPath(act.path, places);
  return {
    verdict: 'ask',
    reason: `was not granted ${act.access === 'read' ? 'reading' : 'changing'} ${act.sensitive} (${short})`,
    flags: grantFlag(act.access, short),
  };
}

/** A home folder that lies inside the temp folder is still the home folder. */
function isOrdinary(path: string, skill: ActiveSkill, { project, home, temp, notes }: Places): boolean {
  if (isUnplaced(path) || [project, skill.folder, ...notes].some((folder) => isBelow(folder, path))) return true;
  return temp.some((folder) => isBelow(folder, path) && !(isBelow(folder, home) && isBelow(home, path)));
}
