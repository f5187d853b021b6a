import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { usageError } from '../../error.ts';
import { runStatuses } from '../../protocol/run.ts';
import { attachCommand, cancelRun, followRun, getRun, listRuns } from '../../run/runs.ts';
import { sweepRuns } from '../../run/sweep.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { json, offline } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';
import { viewLog, viewRun, viewRuns } from '../views/run.ts';

const unasked = { ...offline, help: 'Do not ask GitHub whether pull requests are still open' };

const list = defineCommand({
  summary: 'List the runs on this machine, newest first',
  options: {
    status: { type: 'text', value: 'STATUS', choices: runStatuses, help: `Only these: ${runStatuses.join(', ')}` },
    limit: { type: 'number', value: 'N', help: 'At most this many' },
    offline: unasked,
    json,
  },
  async run({ context, flags }) {
    const wanted = (await listRuns(context)).filter(({ status }) => status === (flags.status ?? status));
    return sweepRuns(context, wanted.slice(0, flags.limit));
  },
  view: viewRuns,
});

const show = defineCommand({
  usage: 'ID',
  summary: "Show a run's status, report and changes",
  options: { offline: unasked, json },
  run: async ({ context, args }) => (await sweepRuns(context, [await getRun(context, args[0]!)]))[0]!,
  view: viewRun,
});

const logs = defineCommand({
  usage: 'ID',
  summary: "Print a run's log",
  options: {
    follow: { type: 'switch', short: 'f', help: 'Keep printing until the run ends' },
    json: { ...json, help: 'Print one JSON object for each entry' },
  },
  async run({ context, args, flags }) {
    for await (const entries of followRun(context, args[0]!, { wait: flags.follow })) {
      if (flags.json) for (const entry of entries) printJson(entry, 0);
      else print(viewLog(entries));
      if (process.stdout.destroyed) return;
      // A reader that leaves early makes this reject, which the next round sees.
      if (process.stdout.writableNeedDrain) await Promise.allSettled([once(process.stdout, 'drain')]);
    }
  },
});

const attach = defineCommand({
  usage: 'ID',
  summary: "Attach to a run's tmux session",
  async run({ context, args: [id = ''], interactive }) {
    const { program, args, cwd } = await attachCommand(context, id);
    if (!interactive) throw usageError('attaching needs a terminal', `run \`skillmoat runs logs ${id} --follow\``);
    return spawnSync(program, args, { cwd, env: { ...context.env, TMUX: undefined }, stdio: 'inherit' }).status ?? 1;
  },
  exitCode: (code) => code,
});

const cancel = defineCommand({
  usage: 'ID',
  summary: 'Stop a run, keeping its changes as a patch',
  options: { json },
  async run({ context, args }) {
    context.progress('Stopping the run');
    const record = await cancelRun(context, args[0]!);
    if (record.status !== 'cancelled') context.warn(`it was too late to cancel run ${record.id}`);
    return record;
  },
  view: viewRun,
});

export const command: CommandGroup = { subcommands: { list, show, logs, attach, cancel }, fallback: 'list' };
