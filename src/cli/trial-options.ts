import { runtimeIds } from '../agents/registry.ts';
import { SkillmoatError } from '../error.ts';
import { evalDefaults, type TrialOptions } from '../eval/options.ts';
import type { Flags, Options } from './command.ts';
import { confirm } from './terminal/ask.ts';
import { tell } from './terminal/output.ts';
import { forecastView } from './views/forecast.ts';

/** The flags of every command that evaluates. */
export const trialOptions = {
  agent: {
    type: 'text',
    short: 'a',
    value: 'ID',
    help: `Evaluate in ${runtimeIds.join(', ')}, or a profile from your settings`,
  },
  model: { type: 'text', value: 'NAME', help: 'The model of the runs' },
  repeat: {
    type: 'number',
    value: 'N',
    help: `Runs of each query, and of each case on each side (default: ${evalDefaults.repeat})`,
  },
  maxCost: { type: 'number', value: 'USD', help: 'Stop once the runs and their grading have cost this much' },
} as const satisfies Options;

/** Shows the forecast, and asks about it on a terminal. Once the runs have begun, Ctrl-C stops them and keeps the results. */
export function trialOptionsOf(flags: Flags<typeof trialOptions>, interactive: boolean): TrialOptions {
  const { agent, model, repeat, maxCost, yes } = flags;
  const stop = new AbortController();
  const onSignal = () => stop.abort();
  const asks = interactive && !yes;
  return {
    agent,
    model,
    repeat,
    maxCostUsd: maxCost,
    costApproved: yes || asks,
    signal: stop.signal,
    async onForecast(forecast) {
      tell(forecastView(forecast));
      if (asks && !(await confirm('Start?', true))) throw new SkillmoatError('cancelled', 'cancelled; nothing was run');
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.off(signal, onSignal).once(signal, onSignal);
    },
  };
}
