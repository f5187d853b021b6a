import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loopbackOnly, type Folder, type Machine } from './machine.ts';
import { startModelServer } from './model-server.ts';
import { programs } from './programs.ts';

/** The variables that point the real Claude Code at a scripted model. */
export function claudeEnvironment(modelUrl) {
  return {
    ...loopbackOnly,
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'made-up-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

/** Points the real Codex at a scripted model, keeping the rest of its settings, and returns the variables it needs. */
export function codexEnvironment(machine: Machine, modelUrl) {
  const folder = machine.home.join('.codex');
  const path = join(folder, 'config.toml');
  mkdirSync(folder, { recursive: true });
  const own = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const scripted = `model = "scripted"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics = { enabled = false }
model_providers = { scripted = { name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses", env_key = "MADE_UP_KEY", request_max_retries = 0, stream_max_retries = 0 } }
`;
  writeFileSync(
    path,
    own.includes('MADE_UP_KEY') ? own.replace(/base_url = "[^"]*"/, `base_url = "${modelUrl}/v1"`) : scripted + own,
  );
  return { ...loopbackOnly, MADE_UP_KEY: 'made-up-key' };
}

/** One headless turn of the real Claude Code. `seen` is everything that the model was sent. */
export function runClaude(folder: Folder, prompt, { steps = [], args = [], env = {} } = {}) {
  const words = ['-p', prompt, '--output-format', 'stream-json', '--verbose', ...args];
  return withModel(
    steps,
    (url) => folder.start(programs.claude, words, { env: { ...claudeEnvironment(url), ...env } }).done,
  );
}

/** One headless turn of the real Codex. */
export function runCodex(machine: Machine, folder: Folder, prompt, { steps = [], args = [], env = {} } = {}) {
  const words = ['exec', '--json', ...args, prompt];
  return withModel(
    steps,
    (url) => folder.start(programs.codex, words, { env: { ...codexEnvironment(machine, url), ...env } }).done,
  );
}

async function withModel(steps, run) {
  const model = await startModelServer(steps);
  try {
    const outcome = await run(model.url);
    const events = outcome.stdout
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
    return { ...outcome, events, requests: model.requests, seen: model.seen() };
  } finally {
    model.close();
  }
}
