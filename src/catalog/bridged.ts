import { basename, dirname } from 'node:path';
import { childCandidates } from '../agents/candidates.ts';
import { bridgeStatus, type BridgeOptions } from '../agents/claude-code/bridge-status.ts';
import { claudeLoader } from '../agents/claude-code/catalog.ts';
import { claudeSwitches } from '../agents/claude-code/switches.ts';
import type { Loader, Root } from '../agents/loader.ts';
import type { Context } from '../settings/context.ts';
import type { Manifest } from '../skill/manifest/manifest.ts';
import { isRecord } from '../text/record.ts';
import { listSome } from '../text/wording.ts';
import { catalogOf, loadCatalog, shadow } from './load.ts';
import type { Catalog } from './model.ts';
import { sharedLoader, sharedRoots } from './shared.ts';

/** The most that the bridge adds to the prompt, in characters. */
export const bridgeBudget = 8000;

const gatingEvent = /PreToolUse|PermissionRequest/;

export function bridgedRoots(context: Context, { projectSkills, userSkills }: BridgeOptions): Root[] {
  return sharedRoots(context).filter(
    ({ path, origin }) =>
      basename(dirname(path)) === '.agents' && (origin === 'project' ? projectSkills : origin === 'user' && userSkills),
  );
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
  {
    manifestIn,
    candidates = childCandidates,
    native = loadCatalog({ ...claudeLoader(context, { plugins: false }), manifestIn }),
  }: Sources = {},
): Promise<Catalog> {
  const owned = [...native.excluded.filter(({ status }) => status === 'disabled'), ...native.skills];
  const owners = new Map(
    owned.flatMap((skill) => [skill.name, ...skill.aliases].map((name) => [name, skill] as const)),
  );
  const linked = new Set(owned.map(({ realPath }) => realPath));
  const loader = await sharedLoader(context, [claudeSwitches]);
  const { skills, excluded } = loadCatalog(
    { ...loader, roots: bridgedRoots(context, options), manifestIn, candidates },
    linked,
  );

  for (const skill of skills) {
    const owner = owners.get(skill.name);
    skill.aliases = skill.aliases.filter((alias) => !owners.has(alias));
    skill.bridged = owner ? 'instead' : 'beside';
    const hooks = hooksWithoutEffect(skill.manifest);
    if (hooks) skill.warnings.push(`${hooks.reason}, so it ${hooks.gating ? 'is refused' : 'runs without them'}`);
    if (owner && (options.preferClaudeSkills || owner.origin === 'enterprise')) shadow(owner, skill);
    else if (owner) shadow(skill, owner);
  }
  return catalogOf([...skills, ...excluded]);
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
  const { skills, excluded } = catalogOf([native, bridged].flatMap((each) => [...each.skills, ...each.excluded]));
  // The bridge's list has a budget of its own.
  return { skills, excluded, tokens: native.tokens + listed, budget: native.budget! + listed };
}
