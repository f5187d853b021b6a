import type { RunnerSummary } from '../../../../src/protocol/runners.ts';
import { Status } from '../../components/badge.tsx';

export function RunnerStatus({ runner }: { runner: RunnerSummary | null }) {
  if (!runner) return <Status tone="bad">no runner</Status>;
  return <Status tone={runner.status === 'online' ? 'good' : 'neutral'}>{runner.status}</Status>;
}
