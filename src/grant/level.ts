export const levels = ['notice', 'consent', 'incomplete', 'block'] as const;

export type Level = (typeof levels)[number];

/** The highest level found; `pass` where there are only notices. */
export type Verdict = 'pass' | Exclude<Level, 'notice'>;

export function rankOf(level: Level | Verdict): number {
  return level === 'pass' ? 0 : levels.indexOf(level);
}

/** Whether only `--force` approves it. */
export function needsForce(level: Level | Verdict): boolean {
  return rankOf(level) > rankOf('consent');
}

export function gravestFirst<Found extends { level: Level }>(findings: readonly Found[]): Found[] {
  return findings.toSorted((a, b) => rankOf(b.level) - rankOf(a.level));
}

export function verdictOf(findings: readonly { level: Level }[]): Verdict {
  const highest = levels[findings.reduce((rank, { level }) => Math.max(rank, rankOf(level)), 0)]!;
  return highest === 'notice' ? 'pass' : highest;
}
