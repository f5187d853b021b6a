import { hasCode, SkillmoatError, usageError } from '../../error.ts';
import { connect } from '../../protocol/connect.ts';
import type { SkillSet } from '../../protocol/sets.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import type { ProvisionOptions } from './terms.ts';

/** The sets that are for the user, after any that they take or give up now. A dry run tells the server nothing. */
export async function chooseSets(context: Context, options: ProvisionOptions): Promise<SkillSet[]> {
  const { sets: taking = [], leaveSets: leaving = [], exclude = [] } = options;
  const api = connect(context);
  const { items } = await api.listSets().catch((error: unknown) => {
    // A server of release 0.1.0 has no sets.
    if (hasCode(error, 'not_found')) return { items: [] };
    throw error;
  });
  const offered = items.filter(({ isOffered }) => isOffered);

  const names = offered.map(({ name }) => name);
  const unknown = [...taking, ...leaving].find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw usageError(`no set named "${oneLine(unknown, 80)}" is for you`, `yours are ${listSome(names, 20) || 'none'}`);
  for (const { name, skills, needed } of offered.filter(({ required }) => required)) {
    const refused = leaving.includes(name)
      ? 'it'
      : [...skills, ...needed].find((skill) => exclude.includes(skill.name))?.name;
    if (refused)
      throw new SkillmoatError('set_required', `your team requires the set ${name}, so ${refused} cannot be left out`, {
        kind: 'refused',
      });
  }

  const chosen = [];
  for (const set of offered) {
    const taken = !leaving.includes(set.name) && (set.isTaken || taking.includes(set.name));
    if (taken !== set.isTaken && !options.dryRun) await api.chooseSet({ params: { name: set.name }, body: { taken } });
    chosen.push({ ...set, isTaken: taken });
  }
  return chosen;
}
