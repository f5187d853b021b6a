import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { packagePath } from '../package.ts';
import type { Context } from '../settings/context.ts';

export interface GateStep {
  command: string;
  passed: boolean;
  output: string;
}

const steps = ['install --frozen --accept', 'check --offline', 'scan'];
const largestOutput = 64 * 1024 ** 2;

/** Runs each command of the gate, even after one fails, and shows its output in the job's log. */
export function runGate({ cwd, env }: Context, hasLock: boolean): GateStep[] {
  return (hasLock ? steps : ['scan']).map((words) => {
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [packagePath('dist/skillmoat.cjs'), ...words.split(' ')],
      {
        cwd,
        env: { ...env, NO_COLOR: '1' },
        encoding: 'utf8',
        maxBuffer: largestOutput,
      },
    );
    const step = { command: `skillmoat ${words}`, passed: status === 0, output: `${stdout}${stderr}`.trim() };
    log(`$ ${step.command}\n${step.output}`);
    return step;
  });
}

/** Prints text in which the runner obeys no `::command`. */
export function log(text: string): void {
  const resume = randomUUID();
  process.stdout.write(`::stop-commands::${resume}\n${text}\n::${resume}::\n`);
}
