import type { CommandInput } from '../../protocol/link/commands.ts';
import type { RunResult } from '../../protocol/run.ts';
import type { RunRequest, TeamRunSummary } from '../../protocol/runs.ts';

/** The request with the project's defaults filled in, and where the project then was. */
export type StoredRequest = RunRequest & Pick<CommandInput<'startRun'>, 'project' | 'mentions'>;
export type StoredSummary = Omit<Pick<RunResult, keyof RunResult & keyof TeamRunSummary>, 'status' | 'phase'>;
export type StoredDetails = Omit<RunResult, Exclude<keyof TeamRunSummary, 'denialCount'>>;

declare module '../replicas/bus.ts' {
  interface Topics {
    /** By run: its row has changed. */
    run: null;
    /** By runner: one of its runs is to be started or cancelled. */
    work: null;
  }
}
