import { basename, join } from 'node:path';
import { namedAgents, agents } from '../agents/agents.ts';
import { hasManifest, readManifest } from '../agents/candidates.ts';
import type { Loader } from '../agents/loader.ts';
import { findAdapter, type AdapterId, switchableAgents, adapterIds } from '../agents/registry.ts';
import { SkillmoatError } from '../error.ts';
import { accountScope } from '../project/account-scope.ts';
import type { Context } from '../settings/context.ts';
import type { Manifest } from '../skill/manifest/manifest.ts';
import { closest } from '../text/closest.ts';
import { withBridge } from './bridged.ts';
import { loadCatalog, loadSkill } from './load.ts';
import type { Catalog, CatalogSkill } from './model.ts';
import { plainLoader, sharedLoader } from './shared.ts';

export type { Catalog, CatalogSkill } from './model.ts';

export interface CatalogOptions {
  /** What this agent really loads. Without it, the catalog that runs, the bridge and MCP share. */
  agent?: string;
  /** For the shared catalog: whose `disable` switches count. By default every agent's. */
  switchesOf?: readonly AdapterId[];
}

/**
 * The skills that load in the working folder, and those that do not, with the reason.
 *
 * @example (await readCatalog(context, { agent: 'codex' })).skills.map((skill) => skill.name)
 */
export async function readCatalog(context: Context, options: CatalogOptions = {}): Promise<Catalog> {
  return catalogFrom(context, await loaderFor(context, options), options.agent);
}

/** Reads catalogs one after another, reporting progress. A manifest that several agents load is read once. */
export function catalogReader(context: Context): (options?: CatalogOptions) => Promise<Catalog> {
  const manifests = new Map<string, Manifest | undefined>();
  const manifestIn = (folder: string) => {
    if (manifests.has(folder)) return manifests.get(folder);
    context.progress(`Reading ${basename(folder)}`);
    return manifests.set(folder, readManifest(folder)).get(folder);
  };
  return async (options = {}) =>
    catalogFrom(context, { ...(await loaderFor(context, options)), manifestIn }, options.agent);
}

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

async function catalogFrom(context: Context, loader: Loader, agent: string | undefined): Promise<Catalog> {
  const catalog = loadCatalog(loader);
  return { agent, ...(findAdapter(agent)?.takesBridge ? await withBridge(context, catalog) : catalog) };
}

/**
 * The skill that a name, alias or `plugin:name` stands for, loaded or disabled. For an agent, a folder of that name
 * spares reading any other manifest.
 */
export async function findSkill(
  context: Context,
  name: string,
  options: CatalogOptions = {},
): Promise<CatalogSkill | undefined> {
  const own = options.agent && findByFolder(await loaderFor(context, options, false), name);
  if (own) return own;
  const loader = await loaderFor(context, options);
  return (options.agent ? findByFolder(loader, name) : undefined) ?? skillNamed(loadCatalog(loader), name);
}

/** A skill of a catalog by name or, failing that, by alias. A plugin's skill also answers to its bare name. */
export function skillNamed({ skills, excluded }: Catalog, name: string): CatalogSkill | undefined {
  const known = [...skills, ...excluded.filter(({ status }) => status === 'disabled')];
  return (
    known.find((skill) => skill.name === name) ??
    known.find((skill) => skill.aliases.includes(name)) ??
    known.find(({ plugin, ...skill }) => plugin && [skill.name, ...skill.aliases].includes(`${plugin}:${name}`))
  );
}

/** The loaded skill of this name, or an error that says why there is none. */
export function requireSkill(catalog: Catalog, name: string): CatalogSkill {
  const skill = skillNamed(catalog, name);
  if (skill?.status === 'loaded') return skill;
  if (skill) {
    throw new SkillmoatError('skill_disabled', `${name} is switched off`, { hint: `run \`skillmoat enable ${name}\`` });
  }
  throw noSuchSkill(catalog, name);
}

export function noSuchSkill({ skills, excluded }: Catalog, name: string): SkillmoatError {
  const rejected = excluded.find((skill) => skill.name === name || basename(skill.path) === name);
  if (rejected) {
    return new SkillmoatError('invalid_skill', `${name} at ${rejected.path} does not load: ${rejected.reason}`, {
      hint: 'run `skillmoat doctor`',
    });
  }
  const near = closest(
    name,
    skills.map((skill) => skill.name),
  );
  return new SkillmoatError('skill_not_found', `no skill is named ${name}`, {
    hint: near ? `did you mean ${near}?` : 'run `skillmoat catalog` to see the skills',
  });
}

/** What an agent makes of the skill in one folder, wherever that is. */
export async function skillAt(context: Context, path: string, options: CatalogOptions = {}): Promise<CatalogSkill> {
  return (await skillReader(context, options))(path);
}

/** `skillAt` for many paths: the folders and switches are looked up once. */
export async function skillReader(context: Context, options: CatalogOptions): Promise<(path: string) => CatalogSkill> {
  const loader = await loaderFor(context, options);
  return (path) => {
    const root = loader.roots.find((each) => join(path, '/').startsWith(join(each.path, '/')));
    return loadSkill(loader, { root: root ?? { path, origin: 'project', single: true }, path });
  };
}

/** What an agent's list of skills would cost with some more in it. Those that it has already add nothing. */
export async function listingWith(
  context: Context,
  agent: string,
  additions: readonly { name: string; manifest: Manifest }[],
): Promise<{ tokens: number; added: number; budget?: number }> {
  const loader = await loaderFor(context, { agent });
  const { skills, tokens, budget } = await catalogFrom(context, loader, agent);
  const present = new Set(skills.map(({ path }) => basename(path)));
  const root = { path: context.cwd, origin: 'project' } as const;
  let added = 0;
  for (const { name, manifest } of additions.filter((addition) => !present.has(addition.name))) {
    const path = join(root.path, name);
    added += loadSkill({ ...loader, manifestIn: () => manifest }, { root, path }, path).tokens.listing;
  }
  return { tokens: tokens + added, added, budget };
}

async function loaderFor(context: Context, { agent, switchesOf }: CatalogOptions, plugins = true): Promise<Loader> {
  if (agent === undefined) {
    const counted = switchableAgents.filter(({ id }) => switchesOf?.includes(id) ?? true);
    return sharedLoader(context, await Promise.all(counted.map(({ switches }) => switches.reader())));
  }
  const own = await findAdapter(agent)?.catalog();
  const loader = own ? await own.loader(context, { plugins }) : plainLoader(context, namedAgents([agent])[0]!);
  return { ...loader, accountFolder: accountScope(context).sharedFolder };
}

const noFolderName = /^\.*$|[\\/\0]/;

function findByFolder(loader: Loader, name: string): CatalogSkill | undefined {
  for (const root of loader.namedByManifest ? [] : loader.roots) {
    const prefix = root.plugin ? `${root.plugin}:` : '';
    const folder = name.slice(prefix.length);
    if (!name.startsWith(prefix) || noFolderName.test(folder)) continue;
    const path = root.single ? root.path : join(root.path, folder);
    const skill = basename(path) === folder && hasManifest(path) ? loadSkill(loader, { root, path }) : undefined;
    if (skill?.name === name && skill.status !== 'rejected') return skill;
  }
  return undefined;
}
