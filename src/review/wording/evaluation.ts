import type { Estimate, EvaluationSummary, SideSummary } from '../../protocol/evaluation.ts';
import { count, dollars } from '../../text/wording.ts';

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** @example rateInWords({ value: 0.5, low: 0.2, high: 0.8 }) // '50% (20% to 80%)' */
function rateInWords({ value, low, high }: Estimate): string {
  return `${percent(value)} (${percent(low)} to ${percent(high)})`;
}

/** @example differenceInWords({ value: 0.5, low: -0.1, high: 0.8 }) // '+50 points (-10 to +80)' */
export function differenceInWords({ value, low, high }: Estimate): string {
  const points = (rate: number) => signed(Math.round(rate * 100), String);
  return `${points(value)} points (${points(low)} to ${points(high)})`;
}

export function sideNames(againstVersion: boolean): { withSkill: string; baseline: string } {
  return againstVersion
    ? { withSkill: 'This version', baseline: 'Other version' }
    : { withSkill: 'With the skill', baseline: 'Without it' };
}

export const comparisonHeadings = ['Pass rate (95% interval)', 'Tokens', 'Time', 'Cost'];

/** A row for each side and one for their difference, each a name and the `comparisonHeadings`. Figures are per run. */
export function comparisonRows(
  { withSkill, baseline, difference }: EvaluationSummary,
  againstVersion: boolean,
): string[][] {
  const names = sideNames(againstVersion);
  const tokens = (amount: number) => count(Math.round(amount), '', '').trim();
  const time = (seconds: number) => `${seconds.toFixed(1)} s`;
  const row = (name: string, side: SideSummary | null) =>
    side
      ? [
          [
            name,
            rateInWords(side.passRate),
            tokens(side.tokens),
            time(side.seconds),
            side.costUsd === null ? 'unpriced' : dollars(side.costUsd),
          ],
        ]
      : [];
  const rows = [...row(names.withSkill, withSkill), ...row(names.baseline, baseline)];
  if (!withSkill || !baseline || !difference) return rows;
  const cost =
    withSkill.costUsd === null || baseline.costUsd === null
      ? ''
      : signed(withSkill.costUsd - baseline.costUsd, dollars);
  const spent = [
    signed(withSkill.tokens - baseline.tokens, tokens),
    signed(withSkill.seconds - baseline.seconds, time),
    cost,
  ];
  return [...rows, ['Difference', differenceInWords(difference), ...spent]];
}

/** An error or a stop is no failure of the skill. */
export function outcomeInWords({ passed, undecided }: EvaluationSummary): 'Passed' | 'Undecided' | 'Failed' {
  return passed ? 'Passed' : undecided ? 'Undecided' : 'Failed';
}

/** What passed and what did not, in one line. */
export function scoreInWords({ triggers, cases, regressions, errors }: EvaluationSummary): string {
  return [
    triggers.total > 0 && `${triggers.passed} of ${count(triggers.total, 'trigger')} passed`,
    cases.total > 0 && `${cases.passed} of ${count(cases.total, 'case')} passed`,
    regressions > 0 && count(regressions, 'regression'),
    errors > 0 && `${count(errors, 'run')} ended in an error`,
  ]
    .filter(Boolean)
    .join(', ');
}

function signed(amount: number, format: (size: number) => string): string {
  const size = format(Math.abs(amount));
  return /[1-9]/.test(size) ? (amount < 0 ? '-' : '+') + size : size;
}
