import { basename } from 'node:path';
import { loadCatalog } from '../../catalog/load.ts';
import { sharedLoader } from '../../catalog/shared.ts';
import { isInside } from '../../files/read.ts';
import { Placements } from '../../project/placements.ts';
import { projectScope, type Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';

/** The folder of each valid skill in the project here, by every name that an agent may know it by. */
export async function shadowingSkills(
  context: Context,
  account: Scope,
  agents: string[],
): Promise<Map<string, string>> {
  const project = projectScope(context);
  if (project.root === account.root) return new Map();
  const loader = await sharedLoader(context, []);
  const roots = [
    ...loader.roots.filter(({ origin }) => origin === 'project'),
    ...new Placements(context, project).foldersOf(agents).map((path) => ({ path, origin: 'project' as const })),
  ];
  const skills = loadCatalog({ ...loader, roots }).skills.filter(
    ({ realPath }) => !isInside(account.sharedFolder, realPath),
  );
  return new Map(skills.flatMap(({ name, path }) => [name, basename(path)].map((known) => [known, path])));
}
