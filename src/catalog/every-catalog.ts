import { agents } from '../agents/agents.ts';
import { adapterIds, findAdapter } from '../agents/registry.ts';
import type { Context } from '../settings/context.ts';
import { catalogReader, type Catalog } from './catalog.ts';
import { loadCatalog } from './load.ts';
import { plainLoader } from './shared.ts';

/**
 * Catalogs that between them hold every skill that any agent would load here. Most agents read the same folders in the
 * same way, so each of those is read once, and which copy of a name wins in them says nothing of any one agent.
 */
export async function everyCatalog(context: Context): Promise<Catalog[]> {
  const read = catalogReader(context);
  const known = await Promise.all([undefined, ...adapterIds].map((agent) => read({ agent })));
  const plain = agents.filter(({ id }) => !findAdapter(id)).map((agent) => plainLoader(context, agent));
  const roots = new Map(plain.flatMap((loader) => loader.roots).map((root) => [root.path, root]));
  const loaded = known.flatMap(({ skills }) => skills.map(({ realPath }) => realPath));
  return [...known, loadCatalog({ ...plain[0]!, roots: [...roots.values()] }, loaded)];
}
