import { adapterOf } from '../../agents/registry.ts';
import { textOf } from '../../files/text-of.ts';
import { packageVersion } from '../../package.ts';
import type { Estimate } from '../../protocol/evaluation.ts';
import {
  comparisonHeadings,
  comparisonRows,
  outcomeInWords,
  percent,
  scoreInWords,
  sideNames,
} from '../../review/wording/evaluation.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { maskFoundSecrets } from '../../text/mask-secrets.ts';
import { escapeMarkup } from '../../text/printable.ts';
import { count, formatBytes } from '../../text/wording.ts';
import type { Conduct } from './conduct.ts';
import type { CaseResult, CaseRun, Evaluation, TriggerResult } from './evaluation.ts';
import { resultPageStyle } from './page-style.ts';
import { holds, tokensOf } from './tally.ts';

const sides = ['withSkill', 'baseline'] as const;
type Names = ReturnType<typeof sideNames>;

/** How much of the outputs one page holds, so that it can still be attached and opened. */
const [mostBytes, longestText] = [16 * 1024 ** 2, 50_000];
const imageEnding = /\.(png|jpe?g|gif|webp)$/i;

const text = (value: string) => escapeMarkup(maskFoundSecrets(value));

/** One HTML file with the results, and the outputs side by side. It has no script, and loads nothing. */
export function resultPage(evaluation: Evaluation, outputsOf: (run: CaseRun) => SkillFile[]): string {
  const { skill, digest, agent, model, against, repeat, ranAt, summary, triggers, cases, conduct, runs } = evaluation;
  const names = sideNames(against !== null);
  const room = mostBytes / Math.max(cases.length * repeat * sides.length, 1);
  const facts = [adapterOf(agent).name, model, `${count(repeat, 'run')} each`, ranAt.slice(0, 10), digest.slice(0, 19)];
  const passed = summary.undecided ? null : summary.passed;
  const unfinished = runs.missing > 0 ? ` It was stopped with ${count(runs.missing, 'run')} to go.` : '';
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Evaluation of ${text(skill)}</title>
<style>${resultPageStyle}</style>
<main>
<h1>${text(skill)} ${badge(passed, outcomeInWords(summary).toLowerCase())}</h1>
<p><small>${text(facts.filter(Boolean).join(' · '))}${against ? ` against ${text(against.slice(0, 19))}` : ''}</small></p>
<div class="lead ${toneOf(passed)}"><p>${text(summary.conclusion)}</p><p>${scoreInWords(summary)}.${unfinished}</p></div>
${comparison(evaluation)}
${triggers.length > 0 ? `<h2>Triggers</h2>${table(['Query', 'Should', 'Loaded', '', 'Result'], triggers.map(triggerRow))}` : ''}
${cases.length > 0 ? conductSection(conduct) : ''}
${cases.map((each) => caseSection(each, names, (run) => runDetails(run, outputsOf(run), room))).join('\n')}
</main>
<footer>Made by Skillmoat ${packageVersion()}. A bar is a rate, and the line across it its 95% interval. Tokens, time and cost are the means of a run.</footer>
</html>
`;
}

function badge(passed: boolean | null, label = passed === null ? 'error' : passed ? 'passed' : 'failed'): string {
  return `<span class="level ${toneOf(passed)}">${label}</span>`;
}

function toneOf(passed: boolean | null): string {
  return passed === null ? 'consent' : passed ? 'pass' : 'block';
}

function table(headings: string[], rows: string[]): string {
  const head = headings.map((heading) => (heading ? `<th>${heading}</th>` : '<td></td>')).join('');
  return `<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows.join('')}</tbody></table></div>`;
}

/** The figure stands beside it, so it is hidden from screen readers. */
function bar(side: string, value: number | null, interval?: Estimate | null): string {
  if (value === null) return '<td class="chart"></td>';
  const line = (from: number, to: number, top: number, bottom: number) =>
    `<line x1="${percent(from)}" x2="${percent(to)}" y1="${top}" y2="${bottom}"/>`;
  const { low, high } = interval ?? {};
  const whisker =
    low === undefined || high === undefined
      ? ''
      : line(low, high, 8, 8) + line(low, low, 4, 12) + line(high, high, 4, 12);
  return `<td class="chart ${side}"><svg aria-hidden="true"><rect class="track" width="100%" height="16"/><rect class="value" width="${percent(value)}" height="16"/>${whisker}</svg></td>`;
}

function comparison({ summary, against }: Evaluation): string {
  const rows = comparisonRows(summary, against !== null).map(([name, ...cells], index) => {
    const side = sides[index];
    const rate = side && summary[side]!.passRate;
    return `<tr><th>${name}</th>${bar(side ?? '', rate?.value ?? null, rate)}${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
  });
  return rows.length > 0 ? table(['', '', ...comparisonHeadings], rows) : '';
}

function triggerRow({ query, shouldTrigger, rate, interval, runs, passed, instead, errors }: TriggerResult): string {
  const notes = [
    ...instead.map((rival) => `${rival.skill} loaded instead in ${count(rival.runs, 'run')}`),
    ...new Set(errors),
  ];
  const loaded = rate === null ? '' : `${Math.round(rate * runs)} of ${runs}`;
  return `<tr><th>${text(query)}${notes.map((note) => `<br><small>${text(note)}</small>`).join('')}</th><td>${shouldTrigger ? 'load' : 'stay out'}</td><td>${loaded}</td>${bar('withSkill', rate, interval)}<td>${badge(passed)}</td></tr>`;
}

function conductSection({ used, stopped, unused, allowedTools }: Conduct): string {
  const codes = (values: string[]) => values.map((value) => `<code>${text(value)}</code>`).join(', ');
  const usedWith = (grant: boolean) =>
    codes(used.filter(({ granted }) => granted === grant).map(({ capability }) => capability));
  const rows = [
    ['Used, and in the grant', usedWith(true)],
    ['Used, and needs no grant', usedWith(false)],
    [
      'Stopped',
      stopped.map(({ call, reason }) => `<p><code>${text(call)}</code><br><small>${text(reason)}</small></p>`).join(''),
    ],
    ['Granted, never used', codes(unused)],
    ['Enough for these cases', allowedTools ? codes([`allowed-tools: ${allowedTools.join(', ')}`]) : ''],
  ].filter(([, cell]) => cell);
  return rows.length > 0
    ? `<h2>What the skill did</h2><dl>${rows.map(([name, cell]) => `<dt>${name}</dt><dd>${cell}</dd>`).join('')}</dl>`
    : '';
}

function caseSection(result: CaseResult, names: Names, details: (run: CaseRun) => string): string {
  const rows = result.assertions.map((assertion) => {
    const cells = sides.map(
      (side) => `<td>${assertion[side] === null ? '' : percent(assertion[side])}</td>${bar(side, assertion[side])}`,
    );
    const mark = assertion.regressed
      ? badge(false, 'regression')
      : assertion.withSkill === null || holds(assertion.withSkill)
        ? ''
        : badge(false);
    return `<tr><th>${text(assertion.text)} ${mark}</th>${cells.join('')}</tr>`;
  });
  const columns = sides.map(
    (side) => `<div><h4 class="${side}">${names[side]}</h4>${result[side].runs.map(details).join('')}</div>`,
  );
  return `<section class="case"><h2>Case ${text(result.id)} ${badge(result.passed)}</h2><blockquote>${text(result.prompt)}</blockquote>
${rows.length > 0 ? table(['Assertion', names.withSkill, '', names.baseline, ''], rows) : ''}<div class="sides">${columns.join('')}</div></section>`;
}

function runDetails(run: CaseRun, files: SkillFile[], room: number): string {
  const { number, score, error, grades, answer, calls, durationMs, reused } = run;
  const facts = [
    score !== null && percent(score),
    count(tokensOf(run), 'token'),
    `${(durationMs / 1000).toFixed(1)} s`,
    reused && 'reused',
  ];
  const block = (title: string, content: string) => {
    const shown = content.slice(0, Math.max(Math.min(longestText, room), 0));
    room -= shown.length;
    return content
      ? `<h5>${title}</h5><pre tabindex="0">${text(shown)}${shown.length < content.length ? `\n… the rest is in ${text(run.path)}` : ''}</pre>`
      : '';
  };
  const file = ({ path, bytes }: SkillFile) => {
    const [title, content, image] = [
      `${text(path)} (${formatBytes(bytes.length)})`,
      textOf(bytes),
      imageEnding.exec(path)?.[1],
    ];
    if (content) return block(title, content);
    if (!image || bytes.length > room) return `<h5>${title}</h5>`;
    room -= bytes.length;
    return `<h5>${title}</h5><img alt="${text(path)}" src="data:image/${image.toLowerCase()};base64,${Buffer.from(bytes).toString('base64')}">`;
  };
  const callLines = calls.map(({ tool, argument, stopped }) => `${tool} ${argument}${stopped ? ' (denied)' : ''}`);
  return `<details${number === 1 ? ' open' : ''}><summary>Run ${number} ${error ? badge(null) : ''}<small>${facts.filter(Boolean).join(' · ')}</small></summary>
${error ? `<p>${text(error)}</p>` : ''}${block('Answer', answer)}${files.map(file).join('')}${block('Tool calls', callLines.join('\n'))}
<ul>${grades.map((grade) => `<li>${badge(grade.passed)} ${text(grade.text)}<br><small>${text(grade.evidence)}</small></li>`).join('')}</ul></details>`;
}
