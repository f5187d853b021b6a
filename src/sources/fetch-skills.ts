import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasCode, SkillmoatError } from '../error.ts';
import { limitsOf, type Policy } from '../policy/policy.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { settleSkillOrTag } from './kinds/git/open-git.ts';
import { parseSource, type Source } from './kinds/registry.ts';
import { openSource } from './open-source.ts';
import { listOffers, selectSkills, type Selection } from './select.ts';
import { withSources, type Session } from './session.ts';
import { assertSourceAllowed } from './source-policy.ts';
import type { Offer, OpenSource, SourcedSkill } from './source.ts';

export interface FetchOptions extends Selection {
  policy: Policy;
  /** With no skill named, take every skill found. */
  all?: boolean;
}

/**
 * From what a user typed to bundles: parse, check policy, fetch, discover, select, read. `add`, `inspect` and `use` start here.
 * The source stays open for the action.
 *
 * @example const [pdf] = await withFetchedSkills(context, 'anthropics/skills', { policy, skills: ['pdf'] }, async (all) => all);
 */
export function withFetchedSkills<T>(
  context: Context,
  typed: string | Source,
  options: FetchOptions,
  action: (skills: SourcedSkill[], session: Session) => Promise<T>,
): Promise<T> {
  return withOpenSource(context, typed, options.policy, async (source, named, session) => {
    const skills = [...(named ? [named] : []), ...(options.skills ?? [])];
    const selected = await selectSkills(context, source, {
      ...options,
      skills: skills.length === 0 && options.all ? ['*'] : skills,
      limits: limitsOf(options.policy, options.limits),
    });
    return action(selected, session);
  });
}

export function fetchOffers(context: Context, typed: string | Source, policy: Policy): Promise<Offer[]> {
  return withOpenSource(context, typed, policy, (source) => listOffers(context, source));
}

function withOpenSource<T>(
  context: Context,
  typed: string | Source,
  policy: Policy,
  action: (source: OpenSource, skill: string | undefined, session: Session) => Promise<T>,
): Promise<T> {
  const parsed = typeof typed === 'string' ? parseSource(context, typed) : typed;
  if (policy.length > 0) assertSourceAllowed(policy, parsed, findProjectRoot(context));
  return withSources(context, async (session) => {
    const source =
      parsed.kind === 'git' && parsed.skillOrTag ? await settleSkillOrTag(session.mirror(parsed.url), parsed) : parsed;
    return action(await openSource(session, source), source.skill, session);
  }).catch((error: unknown) => {
    if (!hasCode(error, 'source_unreachable') || parsed.kind !== 'git' || typeof typed !== 'string') throw error;
    if (!existsSync(resolve(context.cwd, typed))) throw error;
    throw new SkillmoatError(error.code, error.message, { hint: `for the folder, write ./${typed}`, cause: error });
  });
}
