import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { codexConfigPath, codexTable, parseStrictly, readClaudeSettings } from '../../agents/disabled.ts';
import { hasCode, unless } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import { readBytes, readText } from '../../files/read.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { parseToml } from '../../settings/edit-toml.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { isRecord, mappingOf } from '../../text/record.ts';
import { guardedAgents, type GuardedAgent } from '../folders.ts';
import { sandboxProblem, type SandboxProblem } from '../sandbox/availability.ts';
import { mistypedSetting } from './claude-schema.ts';
import { listCodexHooks } from './codex-trust.ts';
import { hookTable, ourHandlers } from './hook-definitions.ts';
import { holdsHooks, hooksFile } from './hooks-file.ts';
import { isRuntimeCurrent } from './runtime.ts';

export interface GuardProblem {
  reason: string;
  hint: string;
}

export interface AgentGuard {
  agent: GuardedAgent;
  /** Where our hooks are. If they are in both, the machine-wide settings count. */
  installed: 'user' | 'managed' | false;
  file: string;
  /** Whether an agent started in the working folder would run them. */
  inForce: boolean;
  problems: GuardProblem[];
}

export interface GuardStatus {
  agents: AgentGuard[];
  /** The hooks run a copy of another build of Skillmoat. `guardOn` replaces it. */
  outdated: boolean;
  /** Absent where `exec` works. */
  sandboxProblem?: SandboxProblem;
}

/** Whether the guard is really in force in the working folder, and what keeps it from being. */
export async function guardStatus(context: Context): Promise<GuardStatus> {
  const agents = await Promise.all(guardedAgents.map((agent) => statusOf(context, agent)));
  const outdated = agents.some(({ installed }) => installed === 'user') && !isRuntimeCurrent(context);
  return { agents, outdated, sandboxProblem: sandboxProblem(context) };
}

async function statusOf(context: Context, agent: GuardedAgent): Promise<AgentGuard> {
  const managed = holdsHooks(hooksFile(context, agent, true));
  const file = hooksFile(context, agent, managed);
  if (!holdsHooks(file)) return { agent, installed: false, file, inForce: false, problems: [] };

  const settings = file.endsWith('.toml') ? readToml(file) : parseStrictly(readText(file));
  const ignored = whyIgnored(context, agent, file, settings);
  const problems = ignored
    ? [ignored]
    : [
        ...damageIn(context, agent, settings!, managed),
        ...(agent === 'codex' ? await codexProblems(context, managed) : claudeProblems(context, managed)),
      ];
  return { agent, installed: managed ? 'managed' : 'user', file, inForce: problems.length === 0, problems };
}

function whyIgnored(
  context: Context,
  agent: GuardedAgent,
  file: string,
  settings?: Settings,
): GuardProblem | undefined {
  const because = (fault: string, hint: string) => ({
    reason: `${shortPath(context, file)} ${fault}, so the agent ignores it`,
    hint,
  });
  if (!settings) return because('is not strictly valid', 'take out comments and trailing commas');
  if (agent === 'codex') {
    const isMarked = file.endsWith('.json') && readBytes(file)?.toString().startsWith('\ufeff');
    return isMarked ? because('starts with a byte order mark', 'save it as UTF-8 without one') : undefined;
  }
  const mistyped = mistypedSetting(settings);
  if (!mistyped) return undefined;
  return because(
    `has the wrong type for ${mistyped.key}`,
    `make it ${mistyped.shape}; \`claude doctor\` lists any others`,
  );
}

/** Runs the hook as the agent would, with an event that it has nothing to say about. */
function damageIn(context: Context, agent: GuardedAgent, settings: Settings, managed: boolean): GuardProblem[] {
  const hint = `run \`skillmoat guard on${managed ? ' --managed' : ''}\``;
  const handlers = ourHandlers(settings);
  const missing = Object.keys(hookTable(agent, '')).filter(
    (event) => !handlers.some((handler) => handler.event === event),
  );
  if (missing.length > 0) return [{ reason: `the hook for ${missing.join(', ')} is missing`, hint }];
  const { command } = handlers.find(({ event }) => event === 'PreToolUse')!;
  const input = JSON.stringify({ hook_event_name: 'SkillmoatStatus' });
  const trial = spawnSync(command, { shell: true, cwd: context.cwd, env: context.env, input, timeout: 60_000 });
  return trial.status === 0 ? [] : [{ reason: 'the hook does not start, so every tool call is refused', hint }];
}

function claudeProblems(context: Context, managed: boolean): GuardProblem[] {
  const machineFile = hooksFile(context, 'claude-code', true);
  const layers = readClaudeSettings(context, context.cwd).filter(({ file }) => !managed || file === machineFile);
  const off = layers.findLast(({ values }) => values?.disableAllHooks !== undefined);
  const useManaged = 'run `sudo skillmoat guard on --managed`';
  if (off?.values?.disableAllHooks === true) {
    const hint = `remove that key${off.file === machineFile ? '' : `, or ${useManaged}, which it cannot switch off`}`;
    return [{ reason: `disableAllHooks is set in ${off.file}`, hint }];
  }
  const onlyManaged =
    !managed && layers.some(({ file, values }) => file === machineFile && values?.allowManagedHooksOnly);
  return onlyManaged ? [{ reason: `allowManagedHooksOnly is set in ${machineFile}`, hint: useManaged }] : [];
}

async function codexProblems(context: Context, managed: boolean): Promise<GuardProblem[]> {
  if (managed) return [];
  const projects = await codexTable(context, 'projects');
  const folders = foldersUpToGitRoot(context);
  const trusted = folders.some((folder) => isRecord(projects[folder]) && projects[folder].trust_level === 'trusted');
  const files = [
    ...(trusted ? folders.map((folder) => join(folder, '.codex/config.toml')) : []),
    codexConfigPath(context),
  ];
  for (const file of files.filter(existsSync)) {
    const { features } = readToml(file) ?? {};
    if (!isRecord(features) || features.hooks === undefined) continue;
    if (features.hooks !== false) break;
    const hint = 'remove that key, or run `sudo skillmoat guard on --managed`, which it cannot switch off';
    return [{ reason: `features.hooks = false is set in ${file}`, hint }];
  }
  if (await isTrusted(context)) return [];
  const hint = 'trust them in its /hooks screen, or run `skillmoat guard on --trust`';
  return [{ reason: 'Codex has not trusted the hooks yet, and skips them without a word', hint }];
}

/** Without Codex to ask, a record of trust for each hook has to do, though it may be for an older one. */
async function isTrusted(context: Context): Promise<boolean> {
  const wanted = Object.keys(hookTable('codex', '')).length;
  const { state } = await codexTable(context, 'hooks');
  const recorded = Object.entries(mappingOf(state)).filter(
    ([key, value]) => key.includes('hooks.json:') && isRecord(value) && value.trusted_hash && value.enabled !== false,
  );
  const program = findProgram(context.env, 'codex');
  if (!program || recorded.length < wanted) return recorded.length >= wanted;
  try {
    const hooks = await listCodexHooks({ program, cwd: context.cwd, env: context.env });
    return hooks.filter(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted').length >= wanted;
  } catch (error) {
    if (!hasCode(error, 'codex_hooks_unknown')) throw error;
    context.warn(error.message);
    return false;
  }
}

function readToml(file: string): Settings | undefined {
  return unless(['invalid_settings'], () => parseToml(file, readText(file) ?? ''));
}
