import type { PolicyFile } from '../grant/policy.ts';
import { checkShape, parseSettings } from '../settings/settings-file.ts';
import { policySchema } from './schema.ts';

export function parsePolicy(path: string, text: string): PolicyFile {
  return checkShape(path, parseSettings(path, text), policySchema);
}
