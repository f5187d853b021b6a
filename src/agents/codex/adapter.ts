import { failsStrictly } from '../../skill/manifest/problem.ts';
import type { Adapter } from '../adapter.ts';
import { codexHook } from './hook.ts';

/** Names the variable that holds a model provider's or an MCP server's key. */
const keyVariable = /\b(?:env_key|bearer_token_env_var)\s*=\s*["'](\w+)/g;
const hidden = /\/\.[^/]+$/;

export const codex: Adapter<'codex'> = {
  id: 'codex',
  name: 'Codex',
  program: 'codex',
  home: { folder: '.codex', variable: 'CODEX_HOME' },
  machine: {
    linux: '/etc/codex',
    darwin: '/etc/codex',
    win32: 'C:\\ProgramData\\OpenAI\\Codex',
    variable: 'SKILLMOAT_CODEX_MANAGED_DIR',
  },
  hookFiles: { user: 'hooks.json', machine: 'requirements.toml' },
  offSwitches: {
    userFiles: ['config.toml'],
    projectFiles: ['config.toml'],
    setting: /allow_managed_hooks_only|hooks"?\s*=\s*false|trusted_hash.*|hooks\.state.*\s*(?:enabled.*)?/,
    flag: /disable[ =]hooks|hooks ?= ?false/,
  },
  windows: { hookShells: ['powershell', 'cmd'], toolShell: 'powershell' },
  noteFolders: () => [],
  sandboxVariable: 'CODEX_THREAD_ID',
  hook: codexHook,
  setup: async () => (await import('./setup.ts')).codexSetup,
  catalog: async () => (await import('./catalog.ts')).codexCatalog,
  whyMisplaced: (folder) => (hidden.test(folder) ? 'Codex ignores a folder whose name starts with a dot' : undefined),
  faultyManifest: { when: failsStrictly, effect: 'rejects the skill' },
  userSkillsWin: false,
  takesBridge: false,
  switches: {
    setting: '[[skills.config]]',
    committedFiles: [],
    reader: async () => (await import('./switches.ts')).codexSwitches,
    writer: async () => (await import('./set-switches.ts')).setCodexSwitches,
  },
  headless: {
    providers: /codex|openai/i,
    capsOwnCost: false,
    readOnlyModes: ['dontAsk', 'manual'],
    ownFiles: {
      transcripts: 'sessions',
      signIn: 'auth.json',
      workingState: /session|history|snapshots|cache|locks?$|\.sqlite|^(logs?|\.?tmp)$/,
      inHome: [],
    },
    variables: (_env, read) => [
      'OPENAI_*',
      'CODEX_*',
      ...Array.from(read('config.toml').matchAll(keyVariable), ([, name]) => name!),
    ],
    command: async () => (await import('./headless.ts')).codexCommand,
    evaluation: async () => (await import('./evaluation.ts')).codexEvaluation,
  },
};
