import { usageError } from '../error.ts';
import { listAll } from '../text/wording.ts';
import type { Adapter } from './adapter.ts';
import { claudeCode } from './claude-code/adapter.ts';
import { codex } from './codex/adapter.ts';
import { cursor } from './cursor/adapter.ts';
import { geminiCli } from './gemini-cli/adapter.ts';
import { copilot } from './github-copilot/adapter.ts';
import type { Headless } from './headless.ts';
import { openCode } from './opencode/adapter.ts';
import { vscode } from './vscode/adapter.ts';

const registry = [claudeCode, codex, geminiCli, copilot, openCode, cursor, vscode] as const;

export type AdapterId = (typeof registry)[number]['id'];
export type RegisteredAdapter = Adapter<AdapterId>;

/** The agents that Skillmoat drives. Where one has to be picked, the first that fits is. */
export const adapters: readonly RegisteredAdapter[] = registry;
export const adapterIds = adapters.map(({ id }) => id);

export function findAdapter(id: string | undefined): RegisteredAdapter | undefined {
  return adapters.find((adapter) => adapter.id === id);
}

export function adapterOf(id: string): RegisteredAdapter {
  const adapter = findAdapter(id);
  if (!adapter) throw usageError(`the guard cannot hold ${id}`, `it works with ${listAll(adapterIds)}`);
  return adapter;
}

/** Of the agents that `guard on` takes when it is given none. */
export const adapterNames = listAll(adapters.filter(({ onlyByName }) => !onlyByName).map(({ name }) => name));

/** The agents that can work on a run. */
export const runtimeIds = adapters.flatMap(({ id, headless }) => (headless ? id : []));

export function headlessOf(id: AdapterId): Headless {
  const { name, headless } = adapterOf(id);
  if (!headless) throw usageError(`${name} cannot be started for a run`);
  return headless;
}

export const switchableAgents = adapters.flatMap(({ switches, ...adapter }) =>
  switches ? { ...adapter, switches } : [],
);
