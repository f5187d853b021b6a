import type { CapabilityKind } from './capability.ts';

/** What a review says that a skill can do, for each kind of capability. */
export const verbs: Record<CapabilityKind, string> = {
  act: 'act',
  tool: 'use tools',
  command: 'run',
  host: 'contact',
  read: 'read',
  write: 'write',
  env: 'read env',
  script: 'run scripts',
  autorun: 'run unasked',
};
