import { findAdapter } from '../../agents/registry.ts';
import { shadowsAccount } from '../../catalog/account-skills.ts';
import { readCatalog, type CatalogSkill } from '../../catalog/catalog.ts';
import { explainCatalog } from '../../catalog/unread.ts';
import { catalogProblems } from '../../doctor/catalog-problems.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';

/** Says which agents would not let this project's skill take the place of the account's, and what mends that. */
export async function warnOfNamesakes(context: Context, names: string[], agents: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  const { skills } = await readCatalog(context);
  const contested = skills.filter((skill) => names.includes(skill.name) && shadowsAccount(skill));
  if (contested.length === 0) return;
  const isContested = ({ name }: CatalogSkill) => contested.some((skill) => skill.name === name);
  for (const agent of agents.filter((id) => findAdapter(id))) {
    const whole = await explainCatalog(context, { agent });
    const catalog = {
      ...whole,
      skills: whole.skills.filter(isContested),
      excluded: whole.excluded.filter(isContested),
    };
    for (const { code, message, fix } of catalogProblems(context, [catalog]))
      if (code === 'name-clash' || code === 'shadowed') context.warn(`${message}. To mend it: ${fix}`);
    for (const { status, origin, path, name, reason } of catalog.excluded)
      if (status === 'unread' && origin === 'project')
        context.warn(`${shortPath(context, path)} cannot take the place of your ${name}: ${reason}`);
  }
}
