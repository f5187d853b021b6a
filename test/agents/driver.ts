import { runtimeIds } from '../../src/agents/registry.ts';
import type { Machine } from '../support/machine.ts';

/** How tests work one real agent. Each agent that can be run has one, as `drivers/ID.ts`. */
export interface Driver {
  program: string;
  /** Points it at a scripted model, and returns the variables that it then needs. */
  connect(machine: Machine, modelUrl: string): Record<string, string>;
  /** The name of that model, for the user's table of prices. */
  model: string;
  /** Its arguments for one turn with nobody there, in which only the guard stops a call. */
  unattended(prompt: string): string[];
  /** Answers ahead what it asks before its first turn on a terminal in this folder. */
  welcome?(machine: Machine, folder: string): void;
  /** Steps of the scripted model. */
  shell(command: string): object;
  write(path: string, content: string): object;
  activate(name: string, folder: string): object;
  /** The files with which a repository tries to switch hooks off. */
  hooksOff: Record<string, string>;
}

export const drivers = await Promise.all(
  runtimeIds.map(async (id) => ({ id, ...((await import(`./drivers/${id}.ts`)).driver as Driver) })),
);

export const driverOf = (id) => drivers.find((driver) => driver.id === id);
