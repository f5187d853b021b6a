import { join } from 'node:path';
import type { Conduct } from '../../eval/results/conduct.ts';
import type { CaseResult, Evaluation, TriggerResult } from '../../eval/results/evaluation.ts';
import { holds } from '../../eval/results/tally.ts';
import { shortPath } from '../../files/short-path.ts';
import {
  comparisonHeadings,
  comparisonRows,
  outcomeInWords,
  percent,
  scoreInWords,
} from '../../review/wording/evaluation.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { count, dollars, listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { fit, screenWidth, table } from '../terminal/table.ts';

const outcomeColours = { Passed: 'green', Undecided: 'yellow', Failed: 'red' } as const;

export function evaluationView(evaluation: Evaluation, context: Context, wasFresh = false): string {
  const { triggers, cases, summary, conduct, against, usage, seconds, folder, runs } = evaluation;
  const comparison = comparisonRows(summary, against !== null);
  const spent = [
    count(usage.inputTokens + usage.outputTokens, 'token'),
    usage.costUsd !== null && dollars(usage.costUsd),
    `${Math.round(seconds)} s`,
  ];
  const outcome = outcomeInWords(summary);
  const cause = runs.stopped === 'cost' ? 'The cost cap stopped it' : 'It was stopped';
  const resume = runs.missing > 0 ? `${cause} with ${count(runs.missing, 'run')} to go.` : '';
  return [
    triggers.length > 0 && `${style.bold('Triggers')}\n${table(triggers.flatMap(triggerRows), '  ')}`,
    cases.length > 0 && `${style.bold('Cases')}\n${cases.flatMap(caseLines).join('\n')}`,
    comparison.length > 0 &&
      table([['', ...comparisonHeadings.map((heading) => style.dim(heading))], ...comparison], '  '),
    conductView(conduct),
    [
      `${style[outcomeColours[outcome]](outcome)}: ${scoreInWords(summary)}.`,
      ...(cases.length > 0 ? fit(summary.conclusion, 0) : []),
      (resume || summary.errors > 0) &&
        style.yellow(
          `${resume} The same command${wasFresh ? ', without --fresh,' : ''} makes only the runs that are missing.`.trim(),
        ),
      style.dim(`Spent ${spent.filter(Boolean).join(', ')}. Report: `) +
        shortPath(context, join(folder, 'report.html')),
    ]
      .filter(Boolean)
      .join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function mark(passed: boolean | null, hasErrors: boolean): string {
  return passed === null
    ? style.yellow(hasErrors ? 'error' : 'unrun')
    : passed
      ? style.green('pass ')
      : style.red('fail ');
}

function triggerRows({ query, shouldTrigger, rate, runs, passed, instead, errors }: TriggerResult): string[][] {
  const width = screenWidth() - 36;
  const notes = [
    ...instead.map((rival) => `${rival.skill} loaded instead in ${count(rival.runs, 'run')}`),
    ...new Set(errors),
  ];
  const loaded = rate === null ? '' : `loaded ${Math.round(rate * runs)}/${runs}`;
  return [
    [mark(passed, errors.length > 0), shouldTrigger ? 'should' : 'should not', loaded, oneLine(query, width)],
    ...notes.map((note) => ['', '', '', style.yellow(oneLine(note, width))]),
  ];
}

function caseLines({ id, prompt, passed, assertions, withSkill, baseline }: CaseResult): string[] {
  const width = screenWidth() - 10;
  const errors = [...new Set([...withSkill.runs, ...baseline.runs].flatMap(({ error }) => error ?? []))];
  const rates = [withSkill, baseline].map(({ passRate }) => (passRate === null ? '-' : percent(passRate)).padStart(4));
  const failed = assertions.filter((assertion) => assertion.withSkill !== null && !holds(assertion.withSkill));
  return [
    `  ${mark(passed, errors.length > 0)}  ${rates.join(style.dim(' against '))}  ${oneLine(`${id}: ${prompt}`, width - 19)}`,
    ...failed.map(
      ({ text, regressed }) =>
        `         ${style.red(regressed ? 'regressed:' : 'not met:')} ${oneLine(text, width - 11)}`,
    ),
    ...errors.map((error) => `         ${style.yellow('error:')} ${oneLine(error, 400)}`),
  ];
}

function conductView({ used, stopped, unused, allowedTools }: Conduct): string | false {
  const usedWith = (grant: boolean) =>
    used.filter(({ granted }) => granted === grant).map(({ capability }) => capability);
  const rows = [
    ['Used, in the grant', listSome(usedWith(true))],
    ['Used besides', listSome(usedWith(false))],
    ...stopped
      .slice(0, 4)
      .map(({ call, reason }) => [style.yellow('Stopped'), `${oneLine(call, 100)}: ${oneLine(reason, 160)}`]),
    ['Granted, never used', listSome(unused)],
    ['Enough for these', allowedTools ? `allowed-tools: ${allowedTools.join(', ')}` : ''],
  ].flatMap(([name, cell]) =>
    cell ? fit(oneLine(cell), 24).map((line, index) => [index === 0 ? name! : '', line]) : [],
  );
  return rows.length > 0 && `${style.bold('What the skill did')}\n${table(rows, '  ')}`;
}
