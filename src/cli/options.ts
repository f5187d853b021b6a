import type { Options } from './command.ts';

/** Options that mean the same in every command that takes them. */
export const { json, offline, dryRun, global, accept, force, discard, agent, recursive } = {
  json: { type: 'switch', help: 'Print the result as JSON' },
  offline: { type: 'switch', help: 'Use only the cache' },
  dryRun: { type: 'switch', help: 'Show what would happen and change nothing' },
  global: { type: 'switch', short: 'g', help: "Work on the user's skills, not the project's" },
  accept: { type: 'switch', help: 'Also approve consent findings and a wider grant' },
  force: { type: 'switch', help: 'Also approve incomplete and block findings; never overrides policy' },
  discard: { type: 'switch', help: 'Replace or remove an edited or hand-written skill, keeping a backup' },
  recursive: { type: 'switch', short: 'r', help: 'Also each folder below the project that has its own lock' },
  agent: { type: 'list', short: 'a', value: 'ID', help: "Agents, or '*' for all" },
} as const satisfies Options;

/** Every command takes these. */
export const universalOptions = {
  yes: { type: 'switch', short: 'y', help: 'Answer yes to ordinary prompts' },
  help: { type: 'switch', short: 'h', help: 'Show this help' },
} as const satisfies Options;

/** How `check`, `diff` and `update` choose between the project's skills and the user's. */
export const scopeOptions = {
  global: { ...global, help: "The user's skills; the default where there is no project lock" },
  project: { type: 'switch', short: 'p', help: "The project's skills" },
} as const satisfies Options;

/** Options that `serve` and `admin` share. */
export const { data } = {
  data: { type: 'text', value: 'DIR', help: "The server's data folder (default: ~/.local/share/skillmoat/server)" },
} as const satisfies Options;
