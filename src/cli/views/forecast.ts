import type { Forecast } from '../../eval/options.ts';
import { oneLine } from '../../text/printable.ts';
import { count, dollars } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';

export function forecastView({
  skill,
  agent,
  triggerRuns,
  caseRuns,
  graderCalls,
  reused,
  tokens,
  costUsd,
  basis,
}: Forecast): string {
  const parts = [
    triggerRuns > 0 && `${triggerRuns} of triggers`,
    caseRuns > 0 && `${caseRuns} of cases`,
    graderCalls > 0 &&
      `${triggerRuns + caseRuns > 0 ? 'and ' : ''}${count(graderCalls, 'call')} to grade ${caseRuns > 0 ? 'them' : 'earlier ones'}`,
  ].filter(Boolean);
  const runs = `${count(triggerRuns + caseRuns, 'run')} of ${style.bold(oneLine(skill))} in ${agent}`;
  const amount = count(Number(tokens.toPrecision(2)), 'token');
  const cost = costUsd === null ? `about ${amount}, at no known price` : `about ${dollars(costUsd)} (${amount})`;
  return [
    `${runs}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}${reused > 0 ? `; ${count(reused, 'earlier run is', 'earlier runs are')} reused` : ''}`,
    `Estimate: ${cost}, ${basis === 'history' ? 'going by earlier runs' : 'a guess until some have run'}`,
  ].join('\n');
}
