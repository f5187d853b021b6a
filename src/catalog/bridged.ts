import { basename, dirname } from 'node:path';
import { childCandidates } from '../agents/candidates.ts';
import { bridgeStatus, type BridgeOptions } from '../agents/claude-code/bridge-status.ts';
import { builtInCommands } from '../agents/claude-code/built-in.ts';
import { claudeFolderPluginRoots, claudeLoader } from '../agents/claude-code/catalog.ts';
import { claudeSwitches } from '../agents/claude-code/switches.ts';
import type { Loader, Root } from '../agents/loader.ts';
import { realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { Manifest } from '../skill/manifest/manifest.ts';
import { isRecord } from '../text/record.ts';
import { listSome } from '../text/wording.ts';
import { shadowsAccount } from './account-skills.ts';
import { catalogOf, loadCatalog, shadow } from './load.ts';
import type { Catalog, CatalogSkill } from './model.ts';
import { sharedLoader, sharedRoots } from './shared.ts';

/** The most that the bridge adds to the prompt, in characters. */
export const bridgeBudget = 8000;

const gatingEvent = /PreToolUse|PermissionRequest/;

export function bridgedRoots(context: Context, { projectSkills, userSkills }: BridgeOptions): Root[] {
  const isWanted = ({ path, origin }: Root) =>
    basename(dirname(path)) === '.agents' && (origin === 'project' ? projectSkills : userSkills);
  return sharedRoots(context).filter((root) => root.origin === 'bundled' || isWanted(root));
}

interface Sources extends Partial<Pick<Loader, 'manifestIn' | 'candidates'>> {
  /** Claude Code's own catalog. */
  native?: Catalog;
}

/**
 * The skills of `.agents/skills` that Claude Code would not otherwise have. Where one shares its name with one of
 * Claude Code's own, the loser is marked as shadowed, in `native` too.
 */
export async function bridgedCatalog(
  context: Context,
  options: BridgeOptions,
  { manifestIn, candidates = childCandidates, native: given }: Sources = {},
): Promise<Catalog> {
  const loader = await sharedLoader(context, [claudeSwitches]);
  const { accountFolder } = loader;
  const claude = { ...claudeLoader(context, { plugins: false }), manifestIn, accountFolder };
  const native = given ?? loadCatalog(claude);
  const owned = [...native.excluded.filter(({ status }) => status === 'disabled'), ...native.skills];
  const owners = new Map(
    owned.flatMap((skill) => [skill.name, ...skill.aliases].map((name) => [name, skill] as const)),
  );
  const linked = new Set(owned.map((skill) => skill.realPath));
  // Claude Code itself would load the account's skill in place of these.
  const overruled = native.excluded
    .filter((skill) => options.projectSkills && skill.status === 'shadowed' && owners.get(skill.name)?.fromAccount)
    .filter(shadowsAccount)
    .map(({ path }): Root => ({ path, origin: 'project', single: true }));
  const shared = bridgedRoots(context, options);
  const ofProject = shared.filter(({ origin }) => origin === 'project');
  const roots = [...ofProject, ...overruled, ...shared.slice(ofProject.length)];
  const { skills, excluded } = loadCatalog({ ...loader, roots, manifestIn, candidates }, linked);
  const builtIn = builtInCommands(context);
  // `add --plugin` puts a plugin's skills here for the other agents.
  const ofPlugins = loadCatalog({ ...claude, roots: claudeFolderPluginRoots(context) }).skills;
  const inPlugins = new Map(ofPlugins.map((skill) => [likenessOf(skill), skill]));

  for (const skill of skills) {
    const owner = owners.get(skill.name);
    skill.aliases = skill.aliases.filter((alias) => !owners.has(alias));
    skill.bridged = owner ? 'instead' : 'beside';
    const hooks = hooksWithoutEffect(skill.manifest);
    if (hooks) skill.warnings.push(`${hooks.reason}, so it ${hooks.gating ? 'is refused' : 'runs without them'}`);
    if (owner) shadow(...(takesOver(skill, owner, options) ? ([skill, owner] as const) : ([owner, skill] as const)));
    else if (inPlugins.has(likenessOf(skill))) {
      const reason = `Claude Code has it as ${inPlugins.get(likenessOf(skill))!.name}`;
      Object.assign(skill, { status: 'shadowed', sameAsWinner: true, reason });
    } else if (builtIn.has(skill.name))
      Object.assign(skill, { status: 'shadowed', builtIn: true, reason: `Claude Code has its own /${skill.name}` });
  }
  return catalogOf([...skills, ...excluded]);
}

/** What a plugin's skill has in common with a copy of it, whose paths may have been rewritten. */
function likenessOf({ path, manifest: { name = basename(path), description } }: CatalogSkill): string {
  return JSON.stringify([name, description]);
}

/** Whether a bridged skill takes the name of one that Claude Code loads itself. */
function takesOver(skill: CatalogSkill, owner: CatalogSkill, { preferClaudeSkills }: BridgeOptions): boolean {
  if (skill.origin === 'bundled' || owner.origin === 'enterprise') return false;
  if (skill.fromAccount && owner.origin === 'project') return false;
  if (!owner.fromAccount || skill.origin !== 'project') return !preferClaudeSkills;
  // Never neither: the bridge would refuse a skill that counts on its hooks.
  return shadowsAccount(skill) && !hooksWithoutEffect(skill.manifest)?.gating;
}

/**
 * The bridge runs no command of a skill, so its hooks never fire. One that could have stopped a tool call is `gating`:
 * the skill may count on it, and must not start without it.
 */
export function hooksWithoutEffect({ fields: { hooks } }: Manifest): { reason: string; gating: boolean } | undefined {
  const events = isRecord(hooks) ? Object.keys(hooks) : [];
  if (!hooks || (isRecord(hooks) && events.length === 0)) return undefined;
  return {
    reason: `the bridge cannot run its ${events.length > 0 ? `${listSome(events, 4)} ` : ''}hooks`,
    gating: gatingEvent.test(isRecord(hooks) ? events.join() : JSON.stringify(hooks)),
  };
}

/** Claude Code's catalog, with what the bridge adds if it works here. */
export async function withBridge(context: Context, native: Catalog): Promise<Catalog> {
  const { state, options } = bridgeStatus(context);
  if (state !== 'on' && state !== 'outdated') return native;
  const bridged = await bridgedCatalog(context, options, { native });
  const listed = options.injectCatalog ? Math.min(bridged.tokens, bridgeBudget / 4) : 0;
  // A project's skill that Claude Code passes over may come over the bridge instead.
  const brought = new Set(bridged.skills.map((skill) => skill.realPath));
  const own = [...native.skills, ...native.excluded].filter((skill) => !brought.has(skill.realPath));
  for (const skill of own) skill.shadows = skill.shadows.filter((path) => !brought.has(realPath(path)));
  const { skills, excluded } = catalogOf([...own, ...bridged.skills, ...bridged.excluded]);
  // The bridge's list has a budget of its own.
  return { skills, excluded, tokens: native.tokens + listed, budget: native.budget! + listed };
}

/** Why the bridge does not bring a skill that it lacks, if that is in a folder which it could read. */
export function whyNotBridged(context: Context, { path, origin }: CatalogSkill): string | undefined {
  if (basename(dirname(dirname(path))) !== '.agents') return undefined;
  const { state, reason } = bridgeStatus(context);
  if (state === 'off') return 'the bridge is off; run `skillmoat bridge on`';
  if (state === 'blocked' || state === 'broken') return `the bridge is ${state}: ${reason}`;
  return `the bridge's ${origin === 'project' ? 'projectSkills' : 'userSkills'} is off`;
}
