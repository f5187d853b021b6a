import { hasCode, SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import type { Context } from '../../settings/context.ts';
import { editToml } from '../../settings/edit-toml.ts';
import { isRecord, mappingOf } from '../../text/record.ts';
import { hooksFile } from '../folders.ts';
import { hookTable, type HookRoles, type HookTable } from '../formats/registration.ts';
import { codex } from './adapter.ts';
import { listCodexHooks, type CodexHook } from './list-hooks.ts';
import { codexConfigPath, codexTable } from './settings.ts';

export const codexHookRoles: HookRoles = {
  SessionStart: 'note',
  UserPromptSubmit: 'gate',
  PreToolUse: 'gate',
  SubagentStart: 'note',
};

export const codexHooks = (launcher: string | undefined, managed = false) =>
  hookTable(codex.id, codexHookRoles, launcher, managed);

/** The `hooks.state` table that trusts those of the listed hooks that are exactly ours. */
export function trustTable(listed: CodexHook[], ours: HookTable): Record<string, { trusted_hash: string }> {
  const commands = Object.values(ours).map((groups) => groups[0]!.hooks[0]!.command);
  return Object.fromEntries(
    listed
      .filter(({ command }) => commands.includes(command))
      .map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
}

/** Does what Codex's `/hooks` screen would. */
export async function recordTrust(context: Context, launcher: string): Promise<void> {
  const program = findProgram(context.env, codex.program);
  if (!program) {
    throw new SkillmoatError('agent_missing', 'the hooks were added, but trusting them needs codex on PATH', {
      hint: 'start Codex and trust them in /hooks',
    });
  }
  const listed = await listCodexHooks({ program, args: ['--enable', 'hooks'], cwd: context.home, env: context.env });
  const trusted = trustTable(
    listed.filter(({ key }) => isInUserFile(key)),
    codexHooks(launcher),
  );
  if (Object.keys(trusted).length === 0)
    throw new SkillmoatError('codex_hooks_unknown', `Codex does not load ${hooksFile(context, codex, false)}`, {
      hint: 'run `skillmoat guard status`',
    });
  await editToml(context, codexConfigPath(context), (settings) => {
    const hooks = mappingOf(settings.hooks);
    settings.hooks = { ...hooks, state: { ...mappingOf(hooks.state), ...trusted } };
  });
}

/** Without Codex to ask, a record of trust for each hook has to do, though it may be for an older one. */
export async function areHooksTrusted(context: Context): Promise<boolean> {
  const wanted = Object.keys(codexHookRoles).length;
  const { state } = await codexTable(context, 'hooks');
  const recorded = Object.entries(mappingOf(state)).filter(
    ([key, value]) => isInUserFile(key) && isRecord(value) && value.trusted_hash && value.enabled !== false,
  );
  const program = findProgram(context.env, codex.program);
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

const isInUserFile = (key: string) => key.includes(`${codex.hookFiles.user}:`);
