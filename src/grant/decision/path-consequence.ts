import type { SensitivePlace } from '../../programs/places.ts';
import { coversPath, listsPath } from '../tools/permits-path.ts';
import { parseToolRules } from '../tools/tool-rule.ts';
import type { PathAct, Places } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { answerKey, askFirst, classed, type Objection } from './objection.ts';
import { isBelow, isOutside, grantPath, upFrom } from './paths.ts';
import type { Situation } from './situation.ts';

/** Judges a read or write by where it is. Of a sensitive place, a loss outside the project and a write, the first counts. */
export function againstPath(act: PathAct, skill: ActiveSkill, situation: Situation): Objection | undefined {
  const { access, path, place, loss } = act;
  const { places, typed, answered } = situation;
  const short = grantPath(path, places);
  const about = (reason: string) => askFirst(reason, access, short);
  if (access === 'read' && isBelow(skill.folder, path)) return undefined;
  if (place?.class === 'sensitive')
    return grantsPlace(skill, act) ? undefined : classed('sensitive', about(placeReason(act, place, short)));
  if (access === 'read') return undefined;

  const keyOf = (folder: string) => answerKey(skill, { kind: 'write', value: grantPath(folder, places) });
  if (grantsWrite(skill, path, places)) return undefined;
  if (loss && isIrreplaceable(act, places))
    return classed('irreversible', about(`would ${loss} ${short}, ${whatIsLost(path, places)}`));
  if (skill.turn === 'earlier') return undefined;
  if (place) return about(placeReason(act, place, short));
  if (!isOutside(path, places) || typed.paths.some((folder) => isBelow(folder, path))) return undefined;
  if (upFrom(path).some((folder) => answered.has(keyOf(folder)))) return undefined;
  return about(`would write ${short}, which is outside the project`);
}

function placeReason({ access, loss, printedBy }: PathAct, { holds }: SensitivePlace, short: string): string {
  if (printedBy) return `would run \`${printedBy}\`, which prints ${holds} (${short})`;
  return `would ${access === 'read' ? 'read' : loss === 'delete' ? 'delete' : 'change'} ${holds} (${short})`;
}

/** A project or temp folder as a whole is not the agent's to delete, nor is the home where an agent was started in it. */
function isIrreplaceable({ path, loss }: PathAct, places: Places): boolean {
  const { project, home, temp } = places;
  if (isOutside(path, places)) return true;
  const isWhole = path === project || temp.includes(path.replace(/\/\*$/, ''));
  return loss === 'delete' && (isWhole || (isBelow(project, home) && isOutside(path, { ...places, project: '\0' })));
}

function whatIsLost(path: string, places: Places): string {
  return isOutside(path, places) ? 'which is outside the project' : 'with all that it holds';
}

/** A wide grant does not cover the credentials inside it. */
function grantsPlace({ paths }: ActiveSkill, act: PathAct): boolean {
  return paths.some(
    ({ access, glob, sensitive }) =>
      (access === act.access || (access === 'write' && act.place?.holds === 'private data')) &&
      (sensitive ? coversPath(glob, act.path) : glob === act.path),
  );
}

function grantsWrite({ paths, folder, approvedTools = [] }: ActiveSkill, path: string, places: Places): boolean {
  const named = parseToolRules(approvedTools).filter((rule) => 'pattern' in rule);
  return (
    paths.some(({ access, glob }) => access === 'write' && coversPath(glob, path)) ||
    listsPath(named, 'write', path, { ...places, skill: folder })
  );
}
