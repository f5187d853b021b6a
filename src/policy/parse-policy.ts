import { checkShape, parseSettings } from '../settings/settings-file.ts';
import type { PolicyFile } from './policy.ts';
import { policySchema } from './schema.ts';

export function parsePolicy(path: string, text: string): PolicyFile {
  return checkShape(path, parseSettings(path, text), policySchema);
}
