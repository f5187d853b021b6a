import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { table } from '../src/cli/terminal/table.ts';

export interface Sample {
  ms: number;
  stdout: string;
}

export interface RunOptions extends SpawnSyncOptions {
  /** The exit codes that count as a good run. */
  codes?: number[];
}

/** Runs a program once and times it. A failed run ends the benchmark, since its time would mean nothing. */
export function timeProgram([program, ...args]: string[], { codes = [0], ...options }: RunOptions = {}): Sample {
  const start = performance.now();
  const result = spawnSync(program, args, { maxBuffer: 2 ** 30, ...options, encoding: 'utf8' });
  const ms = performance.now() - start;
  if (!codes.includes(result.status)) {
    throw new Error(`${[program, ...args].join(' ')} exited ${result.status}\n${result.stderr}${result.stdout}`, {
      cause: result.error,
    });
  }
  return { ms, stdout: result.stdout };
}

/** The largest resident size of any one process of a run, in MB. It needs GNU time. */
export function peakMemory(command: string[], options: RunOptions = {}): number | undefined {
  if (process.platform !== 'linux' || !existsSync('/usr/bin/time')) return undefined;
  const file = join(tmpdir(), `skillmoat-memory-${process.pid}`);
  timeProgram(['/usr/bin/time', '-o', file, '-f', '%M', ...command], options);
  const kilobytes = Number(readFileSync(file, 'utf8').trim().split('\n').at(-1));
  rmSync(file);
  return Math.round(kilobytes / 1024);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

export const median = (values: number[]) => percentile(values, 0.5);

export function printTable(rows: (string | number | undefined)[][]): void {
  const cell = (value) =>
    typeof value === 'number' ? String(Number(value.toFixed(value < 100 ? 1 : 0))) : (value ?? '-');
  console.log(`${table(rows.map((row) => row.map(cell)))}\n`);
}

export function printHardware(): void {
  console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}\n`);
}
