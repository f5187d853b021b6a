import type { Act } from '../grant/decision/act.ts';
import { decisionOn, type Decision } from '../grant/decision/decide.ts';
import { isBelow } from '../grant/decision/paths.ts';
import type { TrialSettings } from './run-settings.ts';

/** An evaluation's agent may not look into the folders that are closed to its task. */
export function againstClosed({ closed, open }: TrialSettings, acts: Act[]): Decision | undefined {
  const isAmong = (folders: string[], path: string) => folders.some((folder) => isBelow(folder, path));
  const strays = acts.some((act) => act.kind === 'path' && isAmong(closed, act.path) && !isAmong(open, act.path));
  return strays ? decisionOn([{ verdict: 'deny', reason: 'That path is outside the folder of this task' }]) : undefined;
}
