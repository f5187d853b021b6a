import type { Adapter } from '../adapter.ts';
import { cursorHook } from './hook.ts';

const projectNotes = /^.*\/\.cursor\/projects\/[^/]+/;

export const cursor: Adapter<'cursor'> = {
  id: 'cursor',
  name: 'Cursor',
  program: 'cursor-agent',
  onlyByName: true,
  home: { folder: '.cursor' },
  machine: {
    linux: '/etc/cursor',
    darwin: '/Library/Application Support/Cursor',
    win32: 'C:\\ProgramData\\Cursor',
    variable: 'SKILLMOAT_CURSOR_MANAGED_DIR',
  },
  hookFiles: { user: 'hooks.json', machine: 'hooks.json' },
  offSwitches: { userFiles: [], projectFiles: [], setting: /"version"\s*:\s*[^\s,}]*/ },
  windows: { hookShells: ['powershell'], toolShell: 'powershell' },
  noteFolders({ home, transcript = '' }) {
    const [project] = projectNotes.exec(transcript) ?? [];
    return [`${home}/plans`, ...(project ? [`${project}/terminals`, `${project}/agent-tools`] : [])];
  },
  hook: cursorHook,
  setup: async () => (await import('./setup.ts')).cursorSetup,
  catalog: async () => (await import('./catalog.ts')).cursorCatalog,
  whyMisplaced: () => undefined,
  userSkillsWin: false,
  takesBridge: false,
  switches: undefined,
  headless: undefined,
};
