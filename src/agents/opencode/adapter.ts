import type { Adapter } from '../adapter.ts';
import { openCodeHook } from './hook.ts';

/** How its settings take a value from the environment. */
const namedVariable = /\{env:(\w+)\}/g;
const providerKeys = 'ANTHROPIC OPENAI OPENROUTER GOOGLE_GENERATIVE_AI GEMINI GROQ MISTRAL DEEPSEEK XAI AZURE'.split(
  ' ',
);

export const openCode: Adapter<'opencode'> = {
  id: 'opencode',
  name: 'OpenCode',
  program: 'opencode',
  home: { folder: '.opencode', inHome: '.config/opencode', variable: 'XDG_CONFIG_HOME', inVariable: 'opencode' },
  machine: {
    linux: '/etc/opencode',
    darwin: '/Library/Application Support/opencode',
    win32: 'C:\\ProgramData\\opencode',
    variable: 'SKILLMOAT_OPENCODE_MANAGED_DIR',
  },
  hookFiles: { user: 'plugins/skillmoat-hook.js', machine: 'opencode.json' },
  offSwitches: {
    userFiles: [],
    projectFiles: [],
    setting: /OPENCODE_PURE/,
    flag: /--pure\b/,
    gaps: ['`opencode --pure`'],
  },
  windows: { hookShells: [], toolShell: 'powershell' },
  noteFolders: ({ user }) => ['plans', 'tool-output'].map((name) => `${user}/.local/share/opencode/${name}`),
  hook: openCodeHook,
  setup: async () => (await import('./setup.ts')).openCodeSetup,
  catalog: async () => (await import('./catalog.ts')).openCodeCatalog,
  whyMisplaced: () => undefined,
  userSkillsWin: false,
  takesBridge: false,
  switches: {
    setting: 'permission.skill',
    committedFiles: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
    onlyWhereUsed: true,
    reader: async () => (await import('./switches.ts')).openCodeSwitches,
    writer: async () => (await import('./set-switches.ts')).setOpenCodeSwitches,
  },
  headless: {
    providers: /opencode/i,
    capsOwnCost: false,
    readOnlyModes: [],
    ownFiles: {
      transcripts: 'storage',
      signIn: 'auth.json',
      workingState: /\.db\b|history|locks?$|^(storage|snapshot|log|tool-output|plans|repos|worktree)$/,
      inHome: [],
      apart: (env, home) => [
        `${env.XDG_DATA_HOME || `${home}/.local/share`}/opencode`,
        `${env.XDG_STATE_HOME || `${home}/.local/state`}/opencode`,
      ],
    },
    variables: (_env, read) => [
      'OPENCODE_*',
      ...providerKeys.map((provider) => `${provider}_API_KEY`),
      ...Array.from((read('opencode.json') + read('opencode.jsonc')).matchAll(namedVariable), ([, name]) => name!),
    ],
    promptArgs: (prompt) => [`--prompt=${prompt}`],
    command: async () => (await import('./headless.ts')).openCodeCommand,
    evaluation: async () => (await import('./evaluation.ts')).openCodeEvaluation,
  },
};
