import type { Adapter } from '../adapter.ts';
import { vscodeHook } from './hook.ts';

/** Copilot's chat in VS Code. Skills are installed for it as `github-copilot`, whose folder it also takes hooks from. */
export const vscode: Adapter<'vscode'> = {
  id: 'vscode',
  name: 'VS Code',
  program: 'code',
  onlyByName: true,
  home: { folder: '.copilot' },
  machine: undefined,
  hookFiles: { user: 'hooks/skillmoat-vscode.json' },
  offSwitches: {
    userFiles: [],
    projectFiles: ['settings.json'],
    projectFolder: '.vscode',
    setting: /chat\.useHooks"\s*:\s*false|chat\.hookFilesLocations"[^}]*/,
  },
  windows: { hookShells: ['powershell'], toolShell: 'powershell' },
  noteFolders: () => [],
  hook: vscodeHook,
  setup: async () => (await import('./setup.ts')).vscodeSetup,
  catalog: async () => (await import('./catalog.ts')).vscodeCatalog,
  whyMisplaced: () => undefined,
  userSkillsWin: false,
  takesBridge: false,
  switches: undefined,
  headless: undefined,
};
