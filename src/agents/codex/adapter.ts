import type { Adapter } from '../adapter.ts';
import { codexHook } from './hook.ts';

export const codex = {
  id: 'codex',
  program: 'codex',
  home: { folder: '.codex', variable: 'CODEX_HOME' },
  hook: codexHook,
} as const satisfies Adapter;
