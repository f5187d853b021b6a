import type { Adapter } from '../adapter.ts';
import { copilotHook } from './hook.ts';

const hidden = /\/\.[^/]+$/;
const sessionNotes = ['plan.md', 'files', 'research', 'checkpoints'];

/** Copilot CLI. Copilot in VS Code is another program, with an adapter of its own. */
export const copilot: Adapter<'github-copilot'> = {
  id: 'github-copilot',
  name: 'GitHub Copilot',
  program: 'copilot',
  home: { folder: '.copilot', variable: 'COPILOT_HOME' },
  machine: {
    linux: '/etc/github-copilot',
    darwin: '/etc/github-copilot',
    win32: 'C:\\ProgramData\\GitHub\\Copilot',
    variable: 'SKILLMOAT_COPILOT_MANAGED_DIR',
  },
  hookFiles: { user: 'hooks/skillmoat-guard.json', machine: 'policy.d/skillmoat-guard.json' },
  offSwitches: {
    userFiles: ['settings.json', 'config.json'],
    projectFiles: ['settings.json', 'settings.local.json'],
    projectFolder: '.github/copilot',
    setting: /disable_?[Aa]ll_?[Hh]ooks"?\s*:\s*true|disabledHooks"?\s*:[^\]]*/,
    flag: /--config-dir/,
  },
  windows: { hookShells: ['powershell'], toolShell: 'powershell' },
  noteFolders: ({ home, transcript }) =>
    transcript?.startsWith(`${home}/session-state/`)
      ? sessionNotes.map((name) => transcript.slice(0, transcript.lastIndexOf('/') + 1) + name)
      : [],
  hook: copilotHook,
  setup: async () => (await import('./setup.ts')).copilotSetup,
  catalog: async () => (await import('./catalog.ts')).copilotCatalog,
  whyMisplaced: (folder) =>
    hidden.test(folder) ? 'GitHub Copilot ignores a folder whose name starts with a dot' : undefined,
  userSkillsWin: false,
  takesBridge: false,
  switches: {
    setting: 'disabledSkills',
    onlyWhereUsed: true,
    committedFiles: ['.github/copilot/settings.json'],
    reader: async () => (await import('./switches.ts')).copilotSwitches,
    writer: async () => (await import('./set-switches.ts')).setCopilotSwitches,
  },
  headless: {
    providers: /copilot|github/i,
    capsOwnCost: false,
    readOnlyModes: [],
    permitsByProgram: { ownRules: /^--(yolo$|allow-all(-tools)?$)|\bshell\b/ },
    ownFiles: {
      transcripts: 'session-state',
      // Its token is in the keychain or in `config.json`, and is never refreshed. An MCP server's is.
      signIn: 'mcp-oauth-config',
      workingState: /session|history|cache|\.lock$|^(logs|ide|restart)$/,
      inHome: [],
    },
    // It also signs in with `GH_TOKEN` or `GITHUB_TOKEN`, which would give the run the user's repositories.
    variables: () => ['COPILOT_*', 'GH_HOST'],
    promptArgs: (prompt) => [`--interactive=${prompt}`],
    command: async () => (await import('./headless.ts')).copilotCommand,
    evaluation: async () => (await import('./evaluation.ts')).copilotEvaluation,
  },
};
