import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, SkillmoatError } from '../../error.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { asList, mappingOf } from '../../text/record.ts';
import { inlineToml } from './guarded-run.ts';
import { codexTable } from './settings.ts';

/** The features that give the model a tool or run a command: those that are on by default, then those that a user can add. */
const toolFeatures = `shell_tool view_image multi_agent goals sleep_tool apps plugins image_generation hooks
  code_mode code_mode_only multi_agent_v2 agent_message_board agent_message_board_mcp memories artifact config_tools
  request_permissions_tool current_time_reminder token_budget context_management deferred_executor multi_env_copy_file
  send_message_to_user_async standalone_web_search`.split(/\s+/);

const toolSettings = [
  'web_search="disabled"',
  'tools.update_plan.enabled=false',
  'tools.experimental_request_user_input.enabled=false',
  'skills.include_instructions=false',
];

/** A model's entry in Codex's catalog gives it code mode, subagents and more, whatever the features say. */
const entryWithoutTools = {
  tool_mode: 'direct',
  multi_agent_version: 'disabled',
  shell_type: 'disabled',
  apply_patch_tool_type: null,
  supports_search_tool: false,
  experimental_supported_tools: [],
};

const answerTimeoutMs = 60_000;
const largestAnswer = 64 * 1024 ** 2;

/** Asking takes two starts of Codex, and an evaluation has many questions. */
const answers = new WeakMap<Context['env'], ReturnType<typeof askCodex>>();

/** The flags with which Codex offers its model no tool, for which it has no one switch. They name a file in the working folder. */
export async function flagsWithoutTools(context: Context, program: string): Promise<string[]> {
  if (!answers.has(context.env)) answers.set(context.env, askCodex(context, program));
  const { catalog, features } = await answers.get(context.env)!;
  const path = join(context.cwd, '.codex-models.json');
  writeAtomically(path, catalog, { durable: false });
  const servers = Object.keys(await codexTable(context, 'mcp_servers'));
  const settings = [
    ...toolSettings,
    `model_catalog_json=${inlineToml(path)}`,
    ...servers.map((name) => `mcp_servers.${name}.enabled=false`),
  ];
  return [...features.map((feature) => `--disable=${feature}`), ...settings.flatMap((setting) => ['-c', setting])];
}

/** Its own catalog less the tools, and those of `toolFeatures` that this version has: it refuses to disable any other. */
async function askCodex({ cwd, env }: Context, program: string) {
  const options = { cwd, env, timeout: answerTimeoutMs, maxBuffer: largestAnswer };
  const ask = async (...args: string[]) => (await promisify(execFile)(program, args, options)).stdout;
  try {
    const [printed, table] = await Promise.all([ask('debug', 'models'), ask('features', 'list')]);
    const models = asList(mappingOf(JSON.parse(printed)).models).map((entry) => ({
      ...mappingOf(entry),
      ...entryWithoutTools,
    }));
    const known = new Set(table.match(/^\S+/gm));
    return { catalog: JSON.stringify({ models }), features: toolFeatures.filter((feature) => known.has(feature)) };
  } catch (cause) {
    const reason = oneLine(messageOf(cause), 300);
    throw new SkillmoatError(
      'codex_tools_unknown',
      `the tools of Codex cannot be switched off for grading: ${reason}`,
      {
        hint: 'check that `codex debug models` and `codex features list` work, or upgrade Codex',
        cause,
      },
    );
  }
}
