import { count } from '../text/wording.ts';
import type { RunStatus } from './run.ts';

/** What to say in place of a plain "succeeded", where the run's work may be incomplete. */
export function qualifiedSuccess(status: RunStatus, denialCount = 0): string | undefined {
  return status === 'succeeded' && denialCount > 0 ? `succeeded with ${count(denialCount, 'call')} denied` : undefined;
}
