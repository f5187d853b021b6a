import type { Adapter } from '../adapter.ts';
import { claudeHook } from './hook.ts';

export const claudeCode = {
  id: 'claude-code',
  program: 'claude',
  home: { folder: '.claude', variable: 'CLAUDE_CONFIG_DIR' },
  hook: claudeHook,
} as const satisfies Adapter;
