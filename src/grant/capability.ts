/**
 * What a skill can do, and the form of each value.
 *
 * | Kind | Value |
 * |---|---|
 * | `act` | A kind of act: `publish`. A grant may narrow it to one command: `publish:npm publish` |
 * | `tool` | An entry of `allowed-tools`, as written: `Bash(git add:*)` |
 * | `command` | A program's name: `git` |
 * | `host` | A lower-case host name, without a port: `api.github.com` |
 * | `read`, `write` | A path outside the project (`~/.aws/credentials`, `/etc/hosts`, `../x`), or a sensitive one inside it (`.git/hooks/pre-push`) |
 * | `env` | A variable's name, or `*` for the whole environment |
 * | `script` | A script's path in the skill |
 * | `autorun` | Code that runs unasked: `hooks`, `load-time`, `plugin`, or the path of an entry point |
 */
export const capabilityKinds = ['tool', 'act', 'command', 'host', 'read', 'write', 'env', 'script', 'autorun'] as const;

export type CapabilityKind = (typeof capabilityKinds)[number];

/** The value of a capability that is built at run time. */
export const dynamic = 'dynamic';

export interface Capability {
  kind: CapabilityKind;
  value: string;
  /** For an act that a scan found: the programs and subcommands that do it, such as `npm publish`. */
  commands?: string[];
}

/** A capability and the first place that shows it. */
export interface SeenCapability extends Capability {
  file: string;
  line: number;
}

/** @example formatCapability({ kind: 'host', value: 'example.com' }) // 'host:example.com' */
export function formatCapability({ kind, value }: Capability): string {
  return `${kind}:${value}`;
}

export function isAct({ kind }: Capability): boolean {
  return kind === 'act';
}

/** The capabilities that are not among `others`. */
export function except(capabilities: readonly Capability[], others: readonly Capability[]): Capability[] {
  const excluded = new Set(others.map(formatCapability));
  return capabilities.filter((capability) => !excluded.has(formatCapability(capability)));
}

/** @example toolCapabilities(['Read']) // [{ kind: 'tool', value: 'Read' }] */
export function toolCapabilities(tools: readonly string[]): Capability[] {
  return tools.map((value) => ({ kind: 'tool', value }));
}
