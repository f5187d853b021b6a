import { percent } from '../../review/wording/evaluation.ts';
import { escapeMarkup, oneLine } from '../../text/printable.ts';
import type { CaseResult, Evaluation, TriggerResult } from './evaluation.ts';
import { holds } from './tally.ts';

interface TestCase {
  name: string;
  seconds?: number;
  outcome?: { tag: 'failure' | 'error' | 'skipped'; lines: string[] };
}

/** XML has no way to write these. */
const notInXml = /[\ufffe\uffff]/g;

export function junitOf({ skill, triggers, cases, summary }: Evaluation): string {
  const overall: TestCase = {
    name: 'No worse than the baseline',
    outcome:
      summary.effect === 'worse' || summary.regressions > 0
        ? { tag: 'failure', lines: [summary.conclusion] }
        : undefined,
  };
  const suites = [
    suiteXml(`${skill}.triggers`, triggers.map(triggerTest)),
    suiteXml(`${skill}.cases`, [...cases.map(caseTest), ...(summary.difference ? [overall] : [])]),
  ];
  const xml = `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="${escapeMarkup(skill)}">\n${suites.join('')}</testsuites>\n`;
  return xml.replace(notInXml, '\ufffd');
}

function triggerTest({ query, shouldTrigger, rate, passed, errors, instead }: TriggerResult): TestCase {
  const rivals = instead.map(({ skill }) => `${skill} loaded instead`);
  return {
    name: `${shouldTrigger ? 'Loads' : 'Stays out'}: ${oneLine(query, 200)}`,
    outcome: outcomeOf(passed, errors, [`It loaded in ${percent(rate ?? 0)} of the runs`, ...rivals]),
  };
}

function caseTest({ id, passed, assertions, withSkill, baseline }: CaseResult): TestCase {
  const errors = [...withSkill.runs, ...baseline.runs].flatMap(({ error }) => error ?? []);
  const failures = assertions
    .filter((assertion) => !holds(assertion.withSkill))
    .map(({ text, regressed }) => (regressed ? `Regression: ${text}` : text));
  const seconds = withSkill.runs.reduce((sum, { durationMs }) => sum + durationMs / 1000, 0);
  return { name: id, seconds, outcome: outcomeOf(passed, errors, failures) };
}

function outcomeOf(passed: boolean | null, errors: string[], failures: string[]): TestCase['outcome'] {
  if (passed === false) return { tag: 'failure', lines: failures };
  if (errors.length > 0) return { tag: 'error', lines: [...new Set(errors)] };
  return passed ? undefined : { tag: 'skipped', lines: ['The evaluation was stopped first'] };
}

function suiteXml(name: string, tests: TestCase[]): string {
  if (tests.length === 0) return '';
  const tally = (tag: string) => tests.filter(({ outcome }) => outcome?.tag === tag).length;
  const lines = tests.map(({ name: own, seconds = 0, outcome }) => {
    const inside = outcome
      ? `<${outcome.tag} message="${escapeMarkup(oneLine(outcome.lines[0] ?? '', 300))}">${escapeMarkup(outcome.lines.join('\n'))}</${outcome.tag}>`
      : '';
    return `    <testcase classname="${escapeMarkup(name)}" name="${escapeMarkup(own)}" time="${seconds.toFixed(3)}">${inside}</testcase>\n`;
  });
  const totals = `tests="${tests.length}" failures="${tally('failure')}" errors="${tally('error')}" skipped="${tally('skipped')}"`;
  return `  <testsuite name="${escapeMarkup(name)}" ${totals}>\n${lines.join('')}  </testsuite>\n`;
}
