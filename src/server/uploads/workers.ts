import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { hasCode, SkillmoatError } from '../../error.ts';
import { packagePath } from '../../package.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { Jobs } from './jobs.ts';
import { MemoryBudget } from './memory-budget.ts';

export interface JobRequest {
  job: keyof Jobs;
  args: unknown[];
}

export type JobOutcome =
  | { value: unknown }
  | { error: unknown }
  | { refusal: { code: string; message: string; hint: string | undefined } };

const longestJobMs = 5 * 60_000;
const idleMs = 10_000;

/** Runs jobs off the thread that answers requests. Scans have a thread of their own, so nothing quick waits for one. */
export class Workers {
  readonly #scans = new Lane();
  readonly #others = new Lane();
  readonly memory = new MemoryBudget();

  get jobCount(): number {
    return this.#scans.jobCount + this.#others.jobCount;
  }

  run<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): ReturnType<Jobs[Job]> {
    return (job === 'scan' || job === 'rescan' ? this.#scans : this.#others).run({ job, args }) as ReturnType<
      Jobs[Job]
    >;
  }

  async stop(): Promise<void> {
    await Promise.all([this.#scans.stop(), this.#others.stop()]);
  }
}

/** One job at a time on one thread, which starts when needed and ends when idle. A job that kills it fails alone. */
class Lane {
  jobCount = 0;
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #last: Promise<unknown> = Promise.resolve();
  readonly #stopped = new AbortController();

  run(request: JobRequest): Promise<unknown> {
    this.jobCount++;
    clearTimeout(this.#idle);
    const result = this.#last.then(() => this.#perform(request));
    const finish = () => {
      if (--this.jobCount === 0) this.#idle = setTimeout(() => void this.#endThread(), idleMs).unref();
    };
    this.#last = result.then(finish, finish);
    return result;
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#endThread();
  }

  async #perform(request: JobRequest): Promise<unknown> {
    const outcome = await this.#ask(request);
    if ('value' in outcome) return outcome.value;
    if ('error' in outcome) throw outcome.error;
    throw new SkillmoatError(outcome.refusal.code, outcome.refusal.message, { hint: outcome.refusal.hint });
  }

  async #ask(request: JobRequest): Promise<JobOutcome> {
    this.#stopped.signal.throwIfAborted();
    this.#worker ??= new Worker(packagePath('dist/server-worker.cjs'), {
      env: {},
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: 2048 },
    });
    const late = new AbortController();
    const deadline = setTimeout(() => late.abort(), longestJobMs).unref();
    try {
      this.#worker.postMessage(request);
      return (await once(this.#worker, 'message', { signal: late.signal }))[0] as JobOutcome;
    } catch (error) {
      await this.#endThread();
      if (!hasCode(error, 'ABORT_ERR', 'ERR_WORKER_OUT_OF_MEMORY')) throw error;
      throw new ApiError(413, 'too_large', 'reading the skill takes more time or memory than the server allows');
    } finally {
      clearTimeout(deadline);
    }
  }

  async #endThread(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
