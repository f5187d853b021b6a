import { breaksFrontmatter } from '../../skill/manifest/problem.ts';
import type { Adapter } from '../adapter.ts';
import { claudeHook } from './hook.ts';

const inGroup = /\/\.claude\/skills\/[^/]+\/[^/]+$/;

export const claudeCode: Adapter<'claude-code'> = {
  id: 'claude-code',
  name: 'Claude Code',
  program: 'claude',
  home: { folder: '.claude', variable: 'CLAUDE_CONFIG_DIR', mountPoints: ['commands', 'agents'] },
  machine: {
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'C:\\Program Files\\ClaudeCode',
    variable: 'SKILLMOAT_CLAUDE_MANAGED_DIR',
  },
  hookFiles: { user: 'settings.json', machine: 'managed-settings.json' },
  offSwitches: {
    userFiles: [],
    projectFiles: ['settings.json', 'settings.local.json'],
    setting: /disableAllHooks"?\s*:\s*true|allowManagedHooksOnly|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE|SHELL_PREFIX)/,
    flag: /--bare|--safe-mode|disableAllHooks/,
  },
  windows: { hookShells: ['git-bash', 'powershell'], toolShell: 'bash' },
  tempVariable: 'CLAUDE_CODE_TMPDIR',
  noteFolders: ({ home, temp, userId, transcript }) => [
    `${home}/plans`,
    `${temp}/claude-${userId}`,
    ...(transcript?.endsWith('.jsonl') ? [transcript.slice(0, -'.jsonl'.length)] : []),
  ],
  nestingVariable: 'CLAUDECODE',
  hook: claudeHook,
  setup: async () => (await import('./setup.ts')).claudeSetup,
  catalog: async () => (await import('./catalog.ts')).claudeCatalog,
  whyMisplaced: (folder) =>
    inGroup.test(folder) ? 'Claude Code loads only the folders directly inside .claude/skills' : undefined,
  faultyManifest: { when: breaksFrontmatter, effect: 'drops all of the frontmatter' },
  longestListing: 1536,
  userSkillsWin: true,
  takesBridge: true,
  switches: {
    setting: 'skillOverrides',
    committedFiles: ['.claude/settings.json'],
    reader: async () => (await import('./switches.ts')).claudeSwitches,
    writer: async () => (await import('./set-switches.ts')).setClaudeSwitches,
  },
  headless: {
    providers: /claude|anthropic/i,
    capsOwnCost: true,
    readOnlyModes: [],
    ownFiles: {
      transcripts: 'projects',
      signIn: '.credentials.json',
      workingState:
        /session|history|snapshots|cache|locks?$|^(projects|todos|tasks|plans|debug|backups|statsig|telemetry|ide)$/,
      inHome: ['.claude.json'],
    },
    variables: (env) => [
      'ANTHROPIC_*',
      'CLAUDE_*',
      'DISABLE_*',
      ...(env.CLAUDE_CODE_USE_BEDROCK ? ['AWS_*'] : []),
      ...(env.CLAUDE_CODE_USE_VERTEX ? ['GOOGLE_*', 'GCLOUD_*', 'CLOUD_ML_*', 'VERTEX_*'] : []),
      ...(env.CLAUDE_CODE_USE_FOUNDRY ? ['AZURE_*'] : []),
    ],
    command: async () => (await import('./headless.ts')).claudeCommand,
    evaluation: async () => (await import('./evaluation.ts')).claudeEvaluation,
  },
};
