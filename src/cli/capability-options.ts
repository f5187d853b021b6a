import { capabilityKinds, type Capability, type CapabilityKind } from '../grant/capability.ts';
import type { Options } from './command.ts';

/** The flags with which `grant` and `revoke` name capabilities. Each may be repeated. */
export const capabilityOptions = {
  act: { type: 'repeated', value: 'ACT', help: "A kind of act or one command of it: 'publish:npm publish'" },
  tool: { type: 'repeated', value: 'ENTRY', help: "An allowed-tools entry, such as 'Bash(git log:*)'" },
  script: {
    type: 'repeated',
    value: 'PATH',
    help: 'A script of the skill, or a folder or pattern of them, as they are now',
  },
  host: { type: 'repeated', value: 'HOST', help: "A host, or a pattern such as '*.example.com'" },
  read: { type: 'repeated', value: 'PATH', help: 'A file or folder to read' },
  write: { type: 'repeated', value: 'PATH', help: 'A file or folder to change' },
  env: { type: 'repeated', value: 'NAME', help: 'A variable that its scripts get in the sandbox' },
  command: { type: 'repeated', value: 'NAME', help: "A program, or 'dynamic' for lines that are built at run time" },
} as const satisfies Options;

/** What the flags name, and the scripts that are given as plain arguments. */
export function namedCapabilities(flags: Partial<Record<CapabilityKind, string[]>>, scripts: string[]): Capability[] {
  return [
    ...capabilityKinds.flatMap((kind) => (flags[kind] ?? []).map((value) => ({ kind, value }))),
    ...scripts.map((value) => ({ kind: 'script' as const, value })),
  ];
}
