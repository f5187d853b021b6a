import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, messageOf, SkillmoatError, unless } from '../../error.ts';
import { keyOf } from '../../files/hash.ts';
import { readFolder } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { isFinal, runIdPattern, runResultSchema, type RunResult } from '../../protocol/run.ts';
import { pruneRunsBySetting } from '../../run/prune.ts';
import type { RunRecord } from '../../run/record.ts';
import { cancelRun, getRun, listRuns } from '../../run/runs.ts';
import { hasStarted } from '../../run/start.ts';
import { runFiles } from '../../run/store.ts';
import { sweepRuns } from '../../run/sweep.ts';
import type { ServerLink } from '../link/dial.ts';
import type { LocalRunner } from '../runner.ts';
import { Turns } from '../turns.ts';

interface Entry {
  result: RunResult;
  /** Stands for the result. */
  receipt: string;
  acknowledged?: string;
  sentAt: number;
}

const lookEveryMs = 150;
const repeatAfterMs = 5000;

/**
 * The runs that the server started, and what it has been told of them: the runner's half of the rules in
 * `protocol/link/messages.ts`. Each has a file, in `open` while the server may yet hear of it, then in `closed`.
 * The server can reach no other run of this machine.
 */
export class Ledger {
  readonly #runner: LocalRunner;
  readonly #entries = new Map<string, Entry>();
  readonly #turns = new Turns();
  readonly #looking = new Set<string>();
  #link: ServerLink | undefined;
  #timer: NodeJS.Timeout | undefined;

  private constructor(runner: LocalRunner) {
    this.#runner = runner;
  }

  static async open(runner: LocalRunner): Promise<Ledger> {
    const ledger = new Ledger(runner);
    mkdirSync(ledger.#path('closed'), { recursive: true });
    const ids = readFolder(ledger.#path('open')).flatMap(({ name }) => (runIdPattern.test(name) ? name : []));
    for (const id of ids) await ledger.#recover(id).catch(ledger.#warnOf(id));
    ledger.#timer = setInterval(() => ledger.#lookAtAll(), lookEveryMs);
    return ledger;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  /** The runs whose last result the server has not acknowledged. */
  owed(): string[] {
    return [...this.#entries].flatMap(([id, { receipt, acknowledged }]) => (receipt === acknowledged ? [] : id));
  }

  reportTo(link: ServerLink): void {
    this.#link = link;
    for (const id of this.owed()) this.#send(id);
  }

  /** Calls `launch` unless this run has started before. */
  start(id: string, launch: () => Promise<RunRecord>): Promise<RunResult> {
    const { context } = this.#runner;
    return this.#turns.take(id, async () => {
      if (this.#knows(id)) return this.#entries.get(id)?.result ?? resultOf(await getRun(context, id));
      if (existsSync(runFiles(context, id).record))
        throw new SkillmoatError('run_id_taken', `this machine has a run ${id} of its own`);
      writeAtomically(this.#path('open', id), stateText({}));
      try {
        return this.#note(id, resultOf(await launch()));
      } catch (error) {
        if (await this.#recover(id)) return this.#entries.get(id)!.result;
        throw error;
      }
    });
  }

  cancel(id: string): Promise<RunResult> {
    return this.#turns.take(id, async () => {
      if (!this.#knows(id)) throw notFound(id);
      const result = resultOf(await cancelRun(this.#runner.context, id));
      return this.#entries.has(id) ? this.#note(id, result) : result;
    });
  }

  /** Cancels every unfinished run, and each that is being started. */
  async cancelAll(): Promise<void> {
    const ids = readFolder(this.#path('open')).flatMap(({ name }) => (runIdPattern.test(name) ? name : []));
    await Promise.all(ids.map((id) => this.cancel(id).catch(this.#warnOf(id))));
  }

  /** Waits for a start that is under way. */
  async assertOwn(id: string): Promise<void> {
    if (!this.#entries.has(id)) await this.#turns.idle(id);
    if (!this.#knows(id)) throw notFound(id);
  }

  acknowledge(id: string, receipt: string): void {
    const entry = this.#entries.get(id);
    if (entry?.receipt !== receipt || !isFinal(entry.result.status)) return;
    entry.acknowledged = receipt;
    if (entry.result.pullRequest?.state === 'open')
      return writeAtomically(this.#path('open', id), stateText({ acknowledged: receipt }));
    renameSync(this.#path('open', id), this.#path('closed', id));
    rmSync(runFiles(this.#runner.context, id).unreported, { force: true });
    this.#entries.delete(id);
  }

  /** Removes the worktrees of pull requests that were merged or closed, reports those, and prunes old runs. */
  async sweep(): Promise<void> {
    const { context } = this.#runner;
    const runs = await sweepRuns(context, await listRuns(context));
    for (const [id, { result }] of this.#entries) if (result.pullRequest) await this.#look(id);
    await pruneRunsBySetting(context, runs);
  }

  /** Takes up a noted run, or forgets one that never started. */
  async #recover(id: string): Promise<boolean> {
    const { context } = this.#runner;
    const path = this.#path('open', id);
    if (!(await hasStarted(context, id))) return (rmSync(path, { force: true }), false);
    const { acknowledged } = readStateFile<Pick<Entry, 'acknowledged'>>(path) ?? {};
    this.#note(id, resultOf(await getRun(context, id)), acknowledged);
    return true;
  }

  #lookAtAll(): void {
    for (const [id, { result, receipt, acknowledged, sentAt }] of this.#entries) {
      if (!isFinal(result.status)) void this.#look(id);
      else if (receipt !== acknowledged && Date.now() - sentAt > repeatAfterMs) this.#send(id);
    }
  }

  async #look(id: string): Promise<void> {
    if (this.#looking.has(id)) return;
    this.#looking.add(id);
    try {
      const result = await getRun(this.#runner.context, id).then(resultOf, (error: unknown) => {
        if (!hasCode(error, 'run_not_found', 'invalid_state')) throw error;
        const last = this.#entries.get(id)?.result;
        return last && !isFinal(last.status) ? lost(last) : undefined;
      });
      if (result && this.#entries.has(id)) this.#note(id, result);
    } catch (error) {
      this.#warnOf(id)(error);
    } finally {
      this.#looking.delete(id);
    }
  }

  #note(id: string, result: RunResult, acknowledged = this.#entries.get(id)?.acknowledged): RunResult {
    const receipt = keyOf(JSON.stringify(result));
    if (receipt === this.#entries.get(id)?.receipt) return result;
    // Its folder may have been deleted by hand.
    if (!this.#entries.has(id))
      unless(['ENOENT'], () => writeFileSync(runFiles(this.#runner.context, id).unreported, ''));
    this.#entries.set(id, { result, receipt, acknowledged, sentAt: 0 });
    if (receipt !== acknowledged) this.#send(id);
    return result;
  }

  #send(runId: string): void {
    const entry = this.#entries.get(runId)!;
    const { result, receipt } = entry;
    if (!this.#link || this.#link.closed.aborted) return;
    entry.sentAt = Date.now();
    void this.#link.send({ type: 'run', runId, result, ...(isFinal(result.status) && { receipt }) });
  }

  #knows(id: string): boolean {
    return this.#entries.has(id) || existsSync(this.#path('closed', id));
  }

  #path(state: 'open' | 'closed', id = ''): string {
    return join(this.#runner.folder, 'runs', state, id);
  }

  #warnOf(id: string): (error: unknown) => void {
    return (error) => this.#runner.context.warn(`run ${id} cannot be read: ${messageOf(error)}`);
  }
}

const resultKeys = Object.keys(runResultSchema.shape) as (keyof RunResult)[];

/** The part of a record that leaves the machine. */
function resultOf(record: RunRecord): RunResult {
  return Object.fromEntries(resultKeys.map((key) => [key, record[key]])) as RunResult;
}

function lost(last: RunResult): RunResult {
  const reason = 'its record on the runner was deleted or damaged';
  return { ...last, status: 'failed', phase: 'done', reason, finishedAt: new Date().toISOString() };
}

function notFound(id: string): SkillmoatError {
  return new SkillmoatError('run_not_found', `this runner never started a run ${id}`);
}
