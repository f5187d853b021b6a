import { basename } from 'node:path';
import { detectAgents, namedAgents } from '../agents/agents.ts';
import { adapterOf, findAdapter, type AdapterId, switchableAgents } from '../agents/registry.ts';
import type { SwitchTarget } from '../agents/switches.ts';
import { ignoring, SkillmoatError, usageError } from '../error.ts';
import { isInside } from '../files/read.ts';
import { type Context, warningOnce } from '../settings/context.ts';
import type { EditOptions } from '../settings/edit-file.ts';
import { findProjectRoot, foldersUpToGitRoot } from '../settings/project-root.ts';
import { groupBy } from '../text/order.ts';
import { listAll } from '../text/wording.ts';
import { catalogReader, noSuchSkill, type Catalog } from './catalog.ts';

export interface SwitchOptions extends EditOptions {
  names: readonly string[];
  enabled: boolean;
  /** Only the user's skills. Otherwise a name means the project's skill or, if there is none, the user's. */
  global?: boolean;
  /** By default, each agent that loads the skill. */
  agents?: readonly string[];
}

export interface Switched {
  name: string;
  scope: 'project' | 'global';
  agent: AdapterId;
  enabled: boolean;
  /** The settings file that holds the switch. */
  file: string;
  /** `false` if it was that way already. */
  changed: boolean;
}

type AgentTarget = SwitchTarget & Pick<Switched, 'agent'>;
type Reader = ReturnType<typeof catalogReader>;

/**
 * Switches skills off or on in the agents' own settings. No skill is touched.
 *
 * @example await switchSkills(context, { names: ['pdf'], enabled: false });
 */
export async function switchSkills(context: Context, options: SwitchOptions): Promise<Switched[]> {
  const places = [];
  for (const [cwd, names] of await byOwnFolder(context, options)) {
    places.push(await switchesIn({ ...context, cwd }, { ...options, names }));
    // A project further down may have a switch of its own for them.
    const isNested = options.enabled && findProjectRoot(context) !== findProjectRoot({ ...context, cwd });
    const nested = isNested && (await switchesIn(context, { ...options, names }).catch(ignoring('skill_not_found')));
    if (nested) places.push(nested);
  }
  // A rehearsal finds a broken settings file before any other has been changed.
  const rehearsed = [];
  for (const place of places) rehearsed.push(...(await place.apply({ dryRun: true })));
  const results = options.dryRun ? rehearsed : [];
  for (const place of options.dryRun ? [] : places) results.push(...(await place.apply({})));
  for (const place of places) await place.warn();
  return results;
}

/** A project's skill is switched from the folder that has it, wherever below that the command is run. */
async function byOwnFolder(context: Context, { names, global }: SwitchOptions): Promise<Map<string, string[]>> {
  const above = global ? [] : foldersUpToGitRoot(context);
  const known = above.length > 1 ? byEveryName(await catalogReader(context)({ switchesOf: [] })) : undefined;
  return groupBy([...new Set(names)], (name) => {
    const own = known?.get(name)?.find(({ skill }) => skill.origin === 'project')?.skill;
    return (own && above.find((folder) => isInside(folder, own.path))) ?? context.cwd;
  });
}

async function switchesIn(context: Context, options: SwitchOptions) {
  const { enabled } = options;
  const read = catalogReader(context);
  const targets = await findTargets(context, read, options);
  const editing = warningOnce(context);
  const results = new Map<AgentTarget, Switched>();
  const apply = async (edit: EditOptions) => {
    for (const [agent, own] of groupBy(targets, (target) => target.agent)) {
      context.progress(`Changing the settings of ${agent}`);
      const write = await adapterOf(agent).switches!.writer();
      const outcomes = await write(editing, own, enabled, edit);
      for (const [index, target] of own.entries())
        results.set(target, { name: target.skill.name, scope: target.scope, agent, enabled, ...outcomes[index]! });
    }
    return targets.map((target) => results.get(target)!);
  };
  const warn = async () => {
    if (enabled) return warnOfUserNamesakes(editing, read, [...results.values()]);
    if (!options.agents?.length) await warnOfOtherAgents(context, read, targets);
    if (!options.dryRun) await warnOfOverruled(editing, read, targets);
  };
  return { apply, warn };
}

async function findTargets(
  context: Context,
  read: Reader,
  { names, global, agents = [] }: SwitchOptions,
): Promise<AgentTarget[]> {
  const named = agents.includes('*') ? [] : namedAgents(agents);
  const unswitchable = named.find(({ id }) => !findAdapter(id)?.switches);
  if (unswitchable) {
    throw usageError(
      `${unswitchable.name} has no switch for one skill`,
      `choose ${listAll(
        switchableAgents.map(({ id }) => id),
        'or',
      )}, or remove the skill`,
    );
  }
  const chosen = switchableAgents.filter((agent) => named.length === 0 || named.some(({ id }) => id === agent.id));
  const catalogs = await Promise.all(chosen.map(({ id }) => read({ agent: id })));
  const known = catalogs.map(byEveryName);
  const shared = byEveryName(await read({ switchesOf: [] }));
  const present = named.length > 0 ? named : detectAgents(context, findProjectRoot(context));

  return [...new Set(names)].flatMap((name) => {
    for (const scope of global ? (['global'] as const) : (['project', 'global'] as const)) {
      const origins = scope === 'project' ? ['project'] : ['user', 'system'];
      const namedIn = (catalog: typeof shared) =>
        (catalog.get(name) ?? []).map(({ skill }) => skill).filter(({ origin }) => origins.includes(origin));
      const targets = chosen.flatMap(({ id: agent, takesBridge, switches }, index) => {
        const isPresent = present.some(({ id }) => id === agent);
        if (switches.onlyWhereUsed && !isPresent) return [];
        const native = namedIn(known[index]!);
        // An agent's switch also holds for a skill that reaches it over the bridge.
        const bridged = takesBridge && native.length === 0 && isPresent;
        return (bridged ? namedIn(shared) : native).map((skill) => ({ skill, scope, agent }));
      });
      if (targets.length > 0) return targets;
    }
    const plugin = catalogs.flatMap(allOf).find((skill) => skill.name === name)?.plugin;
    if (plugin) {
      throw new SkillmoatError('plugin_skill', `${name} belongs to the plugin ${plugin}`, {
        hint: "switch the whole plugin in the agent's own plugin settings",
      });
    }
    const skills = catalogs.flatMap((catalog) => catalog.skills).filter((skill) => skill.name !== name);
    const error = noSuchSkill({ skills, excluded: [], tokens: 0 }, name);
    throw new SkillmoatError(
      error.code,
      `${named.length > 0 ? `${listAll(named.map(({ id }) => id))}: ` : ''}${error.message}${global ? " among the user's" : ''}`,
      error,
    );
  });
}

const allOf = ({ skills, excluded }: Catalog) => [...skills, ...excluded];

function byEveryName(catalog: Catalog) {
  const entries = allOf(catalog).flatMap((skill) =>
    [...new Set([skill.name, basename(skill.path), ...skill.aliases])].map((name) => ({ name, skill })),
  );
  return groupBy(entries, ({ name }) => name);
}

async function warnOfOtherAgents(context: Context, read: Reader, targets: SwitchTarget[]): Promise<void> {
  const names = new Set(targets.map(({ skill }) => skill.name));
  for (const { id, name } of detectAgents(context, findProjectRoot(context))) {
    if (findAdapter(id)?.switches) continue;
    const { skills } = await read({ agent: id });
    const loaded = skills.filter((skill) => names.has(skill.name));
    if (loaded.length > 0)
      context.warn(`${name} has no such switch and still loads ${loaded.map((skill) => skill.name).join(', ')}`);
  }
}

async function warnOfOverruled(context: Context, read: Reader, targets: AgentTarget[]): Promise<void> {
  for (const [agent, own] of groupBy(targets, (target) => target.agent)) {
    const loaded = new Set((await read({ agent })).skills.map(({ path }) => path));
    for (const { skill } of own.filter((target) => loaded.has(target.skill.path)))
      context.warn(
        `${adapterOf(agent).name} still loads ${skill.name} here, since another of its settings overrules that switch`,
      );
  }
}

/** Some agents switch by name alone, so a project's skill comes on only with the user's of that name. */
async function warnOfUserNamesakes(context: Context, read: Reader, results: Switched[]): Promise<void> {
  const root = findProjectRoot(context);
  for (const { name, agent, scope, file, changed } of results) {
    if (!changed || scope !== 'project' || isInside(root, file) || !adapterOf(agent).switches!.onlyWhereUsed) continue;
    if (allOf(await read({ agent })).some((skill) => skill.name === name && skill.origin === 'user'))
      context.warn(
        `${adapterOf(agent).name} switches by name alone, so the user's ${name} is on too, in every project`,
      );
  }
}
