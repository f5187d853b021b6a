import type { Adapter } from '../adapter.ts';
import { geminiHook, projectNotes } from './hook.ts';

const inGroup = /\/\.gemini\/skills\/[^/]+\/[^/]+$/;
/** In a prompt, `@path` attaches a file. */
const attachment = /(?<!\\)@/g;

export const geminiCli: Adapter<'gemini-cli'> = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  program: 'gemini',
  home: { folder: '.gemini', variable: 'GEMINI_CLI_HOME', inVariable: '.gemini' },
  machine: {
    linux: '/etc/gemini-cli',
    darwin: '/Library/Application Support/GeminiCli',
    win32: 'C:\\ProgramData\\gemini-cli',
    variable: 'SKILLMOAT_GEMINI_MANAGED_DIR',
  },
  hookFiles: { user: 'settings.json', machine: 'settings.json' },
  offSwitches: {
    userFiles: ['trustedFolders.json', '.env'],
    projectFiles: ['settings.json', '.env'],
    setting: /hooksConfig[^}]*|folderTrust[^}]*|DO_NOT_TRUST|GEMINI_(?:CLI_TRUST|RESTRICTED|CLI_HOME).*/,
    gaps: ['`gemini --acp`, as editors start it'],
    flag: /--(experimental-)?acp\b/,
  },
  windows: { hookShells: ['powershell'], toolShell: 'powershell' },
  noteFolders: ({ transcript }) => projectNotes.exec(transcript ?? '')?.slice(0, 1) ?? [],
  hook: geminiHook,
  setup: async () => (await import('./setup.ts')).geminiSetup,
  catalog: async () => (await import('./catalog.ts')).geminiCatalog,
  whyMisplaced: (folder) =>
    inGroup.test(folder) ? 'Gemini CLI loads only the folders directly inside .gemini/skills' : undefined,
  userSkillsWin: false,
  takesBridge: false,
  switches: {
    setting: 'skills.disabled',
    committedFiles: ['.gemini/settings.json'],
    onlyWhereUsed: true,
    reader: async () => (await import('./switches.ts')).geminiSwitches,
    writer: async () => (await import('./set-switches.ts')).setGeminiSwitches,
  },
  headless: {
    providers: /gemini|google/i,
    capsOwnCost: false,
    readOnlyModes: [],
    ownFiles: {
      transcripts: 'tmp',
      signIn: 'oauth_creds.json',
      workingState: /^(tmp|history|projects\.json.*|antigravity.*)$/,
      inHome: [],
    },
    variables: () => ['GEMINI_*', 'GOOGLE_*', 'CLOUDSDK_*'],
    promptArgs: (prompt) => [`--prompt-interactive=${prompt.replace(attachment, '\\@')}`],
    command: async () => (await import('./headless.ts')).geminiCommand,
    evaluation: async () => (await import('./evaluation.ts')).geminiEvaluation,
  },
};
