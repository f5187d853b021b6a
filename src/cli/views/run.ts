import { qualifiedSuccess } from '../../protocol/run-ending.ts';
import { isFinal, type RunLogEntry, type RunStatus, type RunUsage } from '../../protocol/run.ts';
import { logLine } from '../../run/log.ts';
import type { RunApproval } from '../../run/plan/options.ts';
import type { RunRecord, RunSummary } from '../../run/record.ts';
import { oneLine } from '../../text/printable.ts';
import { count, dollars, listSome, shellWord } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

const plain = (text: string) => text;
const statusStyles: Record<RunStatus, typeof plain> = {
  queued: style.dim,
  running: style.cyan,
  succeeded: style.green,
  failed: style.red,
  cancelled: style.yellow,
  timed_out: style.red,
};
const entryStyles = {
  phase: style.dim,
  text: plain,
  tool: style.cyan,
  denial: style.red,
  notice: style.yellow,
  result: style.bold,
};

export function viewLog(entries: readonly RunLogEntry[]): string {
  return entries.map((entry) => entryStyles[entry.type](logLine(entry))).join('\n');
}

const agentDenialHint =
  "Nobody can answer the agent's own prompts in a run. Permit such a call in the agent's settings or the skill's allowed-tools, or pass --permission-mode auto.";

export function viewRun(record: RunRecord): string {
  const { id, status, reason, changedFiles, changedFileCount, denials, denialCount } = record;
  const headline = `${style.bold(`Run ${id}`)} ${statusOf(record)}${reason ? `: ${reason}` : ''}`;
  const next = `Follow it with \`skillmoat runs logs ${id} --follow\`, or stop it with \`skillmoat runs cancel ${id}\`.`;
  const rows = [
    ['Persona', record.persona && oneLine(record.persona, 100)],
    [record.skill ? 'Skill' : 'Task', oneLine(`${record.skill ?? ''} ${record.arguments}`.trim(), 100)],
    [
      'Skills',
      record.skills.some(({ via }) => via !== 'invoked') &&
        record.skills.map(({ name, via }) => `${name} (${via})`).join(', '),
    ],
    ['Agent', [record.profile, record.model, record.permissionMode].filter(Boolean).join(', ')],
    ['Base', `origin/${record.base} at ${record.baseCommit.slice(0, 7)}`],
    ['Time', durationOf(record)],
    ['Usage', record.startedAt && viewUsage(record.usage, record.maxCostUsd)],
    [
      'Changed',
      changedFileCount > 0 && `${count(changedFileCount, 'file')}: ${someFiles(changedFiles, changedFileCount)}`,
    ],
    ...record.expectedFiles.map(({ name, pattern, files }) => [
      'Expected',
      isFinal(status) && `${name}: ${someFiles(files) || style.yellow(`${pattern ?? 'a file'} was not written`)}`,
    ]),
    ['Pull request', record.pullRequest && `${record.pullRequest.url} (${record.pullRequest.state})`],
    ['Patch', !record.pullRequest && record.patchFile && `git apply ${shellWord(record.patchFile)}`],
    ['Kept', record.keptFolder && `${someFiles(record.keptFiles ?? [])}, in ${record.keptFolder}`],
    ['Worktree', record.worktree],
  ].flatMap(([label, value]) => (value ? [[style.dim(String(label)), String(value)]] : []));
  const denied = denials.map(({ by, call, reason }) => `  ${call}\n    ${style.dim(`${by}: ${reason}`)}`);
  return [
    `${headline}\n${table(rows, '  ')}`,
    denialCount > 0 && [style.red(count(denialCount, 'denial')), ...denied].join('\n'),
    denials.some(({ by }) => by === 'agent') && record.permissionMode === 'acceptEdits' && agentDenialHint,
    record.report.trim() && `${style.bold(status === 'succeeded' ? 'Report' : 'Last text')}\n${record.report.trim()}`,
    record.reportTruncated && style.dim("The report is cut here. All of it is in report.md in the run's folder."),
    !isFinal(status) && next,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function viewRuns(records: readonly RunSummary[]): string {
  if (records.length === 0) return 'No runs. Start one with `skillmoat run SKILL`.';
  const rows = records.map((record) => [
    record.id,
    statusOf(record),
    oneLine(titleOf(record), 30),
    localTime(record.createdAt),
    durationOf(record),
    record.startedAt ? costOf(record.usage) : '',
    oneLine(
      record.pullRequest?.url ??
        record.reason ??
        (record.finishedAt ? `${count(record.changedFileCount, 'file')} changed` : ''),
      60,
    ),
  ]);
  return table([['ID', 'STATUS', 'SKILL', 'CREATED', 'TIME', 'COST', 'RESULT'].map(style.dim), ...rows]);
}

export function viewApproval({ scripts, estimatedCostUsd, costQuestion, maxCostUsd }: RunApproval): string {
  const estimate = costQuestion ?? (estimatedCostUsd !== undefined && `is estimated at ${dollars(estimatedCostUsd)}`);
  return [
    scripts.length > 0 && 'Nobody can be asked during a run. These scripts would be approved for this one:',
    ...scripts.map(({ skill, path }) => `  ${oneLine(`${skill}/${path}`)}`),
    estimate && `The run ${estimate}.${estimatedCostUsd === undefined ? '' : " That is the skill author's claim."}`,
    maxCostUsd !== undefined && `It is stopped at ${dollars(maxCostUsd)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function statusOf({ status, phase, denialCount }: RunSummary): string {
  const qualified = qualifiedSuccess(status, denialCount);
  if (qualified) return style.yellow(qualified);
  return statusStyles[status](status === 'running' && phase !== 'working' ? `running (${phase})` : status);
}

function viewUsage(usage: RunUsage, cap: number | null): string {
  const capped = cap ? `, capped at ${dollars(cap)}` : '';
  return `${count(usage.inputTokens, 'token')} in, ${count(usage.outputTokens, 'out', 'out')}, ${costOf(usage)}${capped}`;
}

function costOf({ costUsd }: RunUsage): string {
  return costUsd === null ? 'unpriced' : dollars(costUsd);
}

function someFiles(files: string[], total = files.length): string {
  const names = files.map((file) => oneLine(file));
  return total > files.length ? `${names.slice(0, 8).join(', ')} and ${total - 8} more` : listSome(names);
}

function durationOf({ startedAt, finishedAt }: RunSummary): string {
  if (!startedAt) return '';
  const seconds = Math.round(((finishedAt ? Date.parse(finishedAt) : Date.now()) - Date.parse(startedAt)) / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function titleOf({ skill, persona }: Pick<RunRecord, 'skill' | 'persona'>): string {
  return skill ?? (persona ? `persona ${persona}` : 'a task');
}
