import type { Generated } from 'kysely';
import type { CommandInput } from '../../protocol/link/commands.ts';
import type { RunPhase, RunResult, RunStatus } from '../../protocol/run.ts';
import type { RunOrigin, RunRequest, TeamRunSummary } from '../../protocol/runs.ts';

/** The request with the project's defaults filled in, and where the project then was. */
export type StoredRequest = RunRequest & Pick<CommandInput<'startRun'>, 'project'>;
export type StoredSummary = Omit<Pick<RunResult, keyof RunResult & keyof TeamRunSummary>, 'status' | 'phase'>;
export type StoredDetails = Omit<RunResult, keyof TeamRunSummary>;

declare module '../database/database.ts' {
  interface Tables {
    runs: {
      number: Generated<number>;
      id: string;
      projectId: string;
      runnerId: string;
      userId: string;
      skill: string;
      origin: RunOrigin;
      originId: string | null;
      /** `sent` is stored before the command goes out, so a run that is `waiting` has surely not started. */
      delivery: 'waiting' | 'sent' | 'taken';
      cancelledBy: string | null;
      status: RunStatus;
      phase: RunPhase;
      /** These four repeat the summary's usage, for sums. */
      costUsd: number;
      unpriced: Flag;
      inputTokens: number;
      outputTokens: number;
      createdAt: string;
      summary: string;
      request: string;
      details: string;
    };
  }
}

declare module '../replicas/bus.ts' {
  interface Topics {
    /** By run: its row has changed. */
    run: null;
    /** By runner: one of its runs is to be started or cancelled. */
    work: null;
  }
}
