import { expect, onTestFinished } from 'vitest';
import { createMachine, type Outcome } from './machine.ts';

/** A scratch machine that is deleted when the test ends. */
export function scratch() {
  const machine = createMachine();
  onTestFinished(machine.dispose);
  return machine;
}

/** Awaits a command and checks its exit code, showing its output if that is wrong. */
export async function exits(code, running: Promise<Outcome>) {
  const outcome = await running;
  expect(outcome.code, outcome.stderr + outcome.stdout).toBe(code);
  return outcome;
}

export const succeeds = (running: Promise<Outcome>) => exits(0, running);
