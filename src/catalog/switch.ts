import { basename, join } from 'node:path';
import { SkillmoatError, usageError } from '../error.ts';
import { realPath } from '../files/read.ts';
import { agentHome, detectAgents, namedAgents } from '../install/agents.ts';
import {
  claudeManagedFolder,
  codexConfigPath,
  mergedSetting,
  readClaudeSettings,
  readCodexSwitch,
  switchableAgents,
  warnIfIgnored,
  type SwitchableAgent,
} from '../install/disabled.ts';
import type { Context } from '../settings/context.ts';
import type { EditOptions, Settings } from '../settings/edit-file.ts';
import { editJson } from '../settings/edit-json.ts';
import { editToml } from '../settings/edit-toml.ts';
import { findProjectRoot, foldersUpToGitRoot } from '../settings/project-root.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { mappingOf } from '../text/record.ts';
import { noSuchSkill, readCatalog, type Catalog, type CatalogSkill } from './catalog.ts';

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
  agent: SwitchableAgent;
  enabled: boolean;
  /** The settings file that holds the switch. */
  file: string;
  /** `false` if it was that way already. */
  changed: boolean;
}

interface Target extends Pick<Switched, 'scope' | 'agent'> {
  skill: CatalogSkill;
}

/**
 * Switches skills off or on in Claude Code's `skillOverrides` and Codex's `[[skills.config]]`. No skill is touched.
 *
 * @example await switchSkills(context, { names: ['pdf'], enabled: false });
 */
export async function switchSkills(context: Context, options: SwitchOptions): Promise<Switched[]> {
  const targets = await findTargets(context, options);
  const apply = async (edit: EditOptions) => {
    const results: Switched[] = [];
    for (const target of targets) {
      const { skill, scope, agent } = target;
      const outcome = await (agent === 'codex' ? switchCodex : switchClaude)(context, target, options.enabled, edit);
      results.push({ name: skill.name, scope, agent, enabled: options.enabled, ...outcome });
    }
    return results;
  };
  // A rehearsal finds a broken settings file before any other has been changed.
  const rehearsed = await apply({ dryRun: true });
  const results = options.dryRun ? rehearsed : await apply({});

  warnIfIgnored(
    context,
    results.map(({ file }) => file),
  );
  if (!options.enabled && !options.agents?.length) await warnOfOtherAgents(context, targets);
  return results;
}

async function findTargets(context: Context, { names, global, agents = [] }: SwitchOptions): Promise<Target[]> {
  const named = agents.includes('*') ? [] : namedAgents(agents);
  const unswitchable = named.find(({ id }) => !switchableAgents.some((agent) => agent === id));
  if (unswitchable) {
    throw usageError(
      `${unswitchable.name} has no switch for one skill`,
      'choose claude-code or codex, or remove the skill',
    );
  }
  const chosen = switchableAgents.filter((agent) => named.length === 0 || named.some(({ id }) => id === agent));
  const shared = await readCatalog(context, { switchesOf: [] });
  const own = {
    'claude-code': await readCatalog(context, { agent: 'claude-code' }),
    codex: await readCatalog(context, { agent: 'codex' }),
  };
  const hasClaude =
    named.length > 0 || detectAgents(context, findProjectRoot(context)).some(({ id }) => id === 'claude-code');

  return [...new Set(names)].flatMap((name) => {
    for (const scope of global ? (['global'] as const) : (['project', 'global'] as const)) {
      const origins = scope === 'project' ? ['project'] : ['user', 'system'];
      const inScope = (catalog: Catalog) => allOf(catalog).filter((skill) => origins.includes(skill.origin));
      const isNamed = (skill: CatalogSkill) => [skill.name, basename(skill.path), ...skill.aliases].includes(name);
      const targets = chosen.flatMap((agent) => {
        const native = inScope(own[agent]).filter(isNamed);
        // Claude Code's switch also holds for a skill that reaches it over the bridge.
        const bridged = agent === 'claude-code' && hasClaude && native.length === 0;
        return (bridged ? inScope(shared).filter(isNamed) : native).map((skill) => ({ skill, scope, agent }));
      });
      if (targets.length > 0) return targets;
    }
    const catalogs = chosen.map((agent) => own[agent]);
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
      `${chosen.join(' and ')}: ${error.message}${global ? " among the user's" : ''}`,
      error,
    );
  });
}

const allOf = ({ skills, excluded }: Catalog) => [...skills, ...excluded];

async function switchClaude(context: Context, { skill, scope }: Target, enabled: boolean, edit: EditOptions) {
  const key = basename(skill.path);
  const local = join(foldersUpToGitRoot(context).at(-1)!, '.claude/settings.local.json');
  const own = scope === 'project' ? local : join(agentHome(context, 'claude-code'), 'settings.json');
  const settings = readClaudeSettings(context, context.cwd);
  const decidedWithout = (...files: string[]) =>
    mergedSetting(
      settings.filter(({ file }) => !files.includes(file)),
      'skillOverrides',
    ).get(key);
  const set = (file: string, value: string | undefined) =>
    editJson(context, file, (values) => setOverride(values, key, value), edit);

  const decided = decidedWithout();
  if (decided?.file.startsWith(claudeManagedFolder(context)) && (decided.value === 'off') === enabled) {
    throw new SkillmoatError('managed_setting', `${decided.file} decides whether ${skill.name} is on`, {
      kind: 'refused',
      hint: 'ask your administrator',
    });
  }
  const changed = await set(own, enabled ? undefined : 'off');
  // Another file may say otherwise. The project's shared one is not ours to edit, so the local one overrules it.
  const overruled = enabled
    ? decidedWithout(own, local)?.value === 'off'
    : own !== local && (decidedWithout(own)?.value ?? 'off') !== 'off';
  const stillOff = enabled && decidedWithout(own)?.value === 'off';
  if (!overruled && !stillOff) return { file: own, changed };
  await set(local, overruled ? (enabled ? 'on' : 'off') : undefined);
  return { file: local, changed: changed || (decided?.value === 'off') === enabled };
}

/** Without a value, only an `off` is taken out: `name-only` and the like are the user's own. */
function setOverride(settings: Settings, key: string, value: string | undefined): void {
  const overrides = mappingOf(settings.skillOverrides);
  if (value !== undefined) {
    settings.skillOverrides = { ...overrides, [key]: value };
  } else if (overrides[key] === 'off') {
    delete overrides[key];
    if (Object.keys(overrides).length === 0) delete settings.skillOverrides;
  }
}

/** The switch names the file, since a name would also switch off other projects' skills. */
async function switchCodex(context: Context, { skill }: Target, enabled: boolean, edit: EditOptions) {
  const file = codexConfigPath(context);
  const path = realPath(join(skill.path, manifestName));
  const change = (settings: Settings) => {
    const skills = mappingOf(settings.skills);
    const entries: unknown[] = Array.isArray(skills.config) ? skills.config : [];
    const applies = (entry: unknown) => {
      const written = readCodexSwitch(context, entry);
      return written.path === path || written.name === skill.name;
    };
    if (readCodexSwitch(context, entries.findLast(applies)).enabled === enabled) return;
    skills.config = enabled ? entries.filter((entry) => !applies(entry)) : [...entries, { path, enabled }];
    if (enabled && entries.every(applies)) delete skills.config;
    if (Object.keys(skills).length > 0) settings.skills = skills;
    else delete settings.skills;
  };
  return { file, changed: await editToml(context, file, change, edit) };
}

async function warnOfOtherAgents(context: Context, targets: Target[]): Promise<void> {
  for (const { id, name } of detectAgents(context, findProjectRoot(context))) {
    if (switchableAgents.some((agent) => agent === id)) continue;
    const { skills } = await readCatalog(context, { agent: id });
    const loaded = skills.filter((skill) => targets.some((target) => target.skill.name === skill.name));
    if (loaded.length > 0)
      context.warn(`${name} has no such switch and still loads ${loaded.map((skill) => skill.name).join(', ')}`);
  }
}
