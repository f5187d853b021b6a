import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { AgentAccount, AgentLaunch, HeadlessCommand, StreamReader } from '../../agents/headless.ts';
import { headlessOf } from '../../agents/registry.ts';
import { lineCutter } from '../../files/lines.ts';
import { processIdentity } from '../../files/process-identity.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Wrapping } from '../../git/git.ts';
import { runCaps } from '../../protocol/run.ts';
import type { Environment } from '../../settings/context.ts';
import { dollars } from '../../text/wording.ts';
import { encloseAgent } from '../enclosure/enclose.ts';
import { environmentForAgent, runMarker } from '../environment.ts';
import { guardAgent, guardHasReported } from '../guarding.ts';
import { headlessCommandOf, streamSourceOf, taskOf } from '../headless-task.ts';
import { startAgent } from './agent-process.ts';
import { denialKeeper } from './denials.ts';
import { capped, failed, type OpenRun, type RunEnding } from './open-run.ts';

/** Runs the agent in the worktree until it ends or is stopped. When this returns, nothing that it started is left. */
export async function runAgent(run: OpenRun, gitFolder: string, stop: AbortController): Promise<RunEnding> {
  const { plan, files } = run;
  const runtime = await headlessCommandOf(plan);
  const cwd = [join(plan.worktree, plan.projectFolder), plan.worktree].find((folder) => existsSync(folder))!;
  const own = { ...environmentForAgent(run.context, plan), PWD: cwd, [runMarker]: files.folder };
  const guard = await guardAgent(run, cwd, own);
  const agent = { ...run.context, cwd, env: own };
  const launch = await runtime.prepare(taskOf(agent, plan, files.mount, guard), agent);
  if (stop.signal.aborted) return stop.signal.reason as RunEnding;

  run.note({ gitFolder });
  run.enter('working');
  const env = { ...own, ...guard.env, ...launch.env };
  return followAgent(run, runtime, { ...launch, env, cwd, enclosure: encloseAgent(run, gitFolder, env) }, stop);
}

async function followAgent(
  run: OpenRun,
  runtime: HeadlessCommand,
  launch: Omit<AgentLaunch, 'env'> & { env: Environment; cwd: string; enclosure: Wrapping | undefined },
  stop: AbortController,
): Promise<RunEnding> {
  const { plan, files } = run;
  const { args, prompt, session, env, cwd, enclosure } = launch;
  const enclosed = enclosure?.();
  const agent = await startAgent([...(enclosed?.words ?? []), plan.program, ...args], prompt, cwd, env);
  const { child } = agent;
  run.note({ agent: processIdentity(child.pid) });

  const listener = runtime.readStream({ ...streamSourceOf(plan), session });
  const denials = denialKeeper(run, listener);
  const check = checker(run, listener, denials, stop);
  const cut = lineCutter();
  child.stdout.on('data', (chunk: Buffer) => {
    denials.hear(cut(chunk));
    check.soon();
  });
  const timer = setInterval(check.now, 250);

  await agent.untilExitOr(stop.signal);
  const stopped = stop.signal.reason as RunEnding | undefined;
  await agent.killAll();
  clearInterval(timer);
  const neverStarted = !stopped && child.exitCode === 1 && !guardHasReported(files);
  if (neverStarted && enclosed?.shouldRetry(agent.complaint())) return followAgent(run, runtime, launch, stop);

  denials.hear(cut(Buffer.from('\n')));
  const account = check.now(true);
  const report = run.mask(account.report);
  const { text, truncated } = capped(report, runCaps.reportBytes);
  writeAtomically(files.report, report);
  run.save({ report: text, reportTruncated: truncated });

  // Bubblewrap reports a signal as a shell does.
  const signal =
    child.signalCode ?? Object.entries(constants.signals).find(([, number]) => 128 + number === child.exitCode)?.[0];
  const ending = signal ? `was killed by ${signal}` : `exited ${child.exitCode}`;
  const lastWords = agent.lastWords();
  if (stopped) return stopped;
  if (account.failure) return failed(account.failure);
  if (child.exitCode !== 0 || !account.finished)
    return failed(
      `the agent ${ending}${account.finished ? '' : ' before it finished'}${lastWords && `: ${lastWords}`}`,
    );
  return faultOf(run, { ...account, underWay: true }) ?? { status: 'succeeded', reason: null };
}

/** Keeps the record up with the agent, and stops a run that must not go on. */
function checker(
  run: OpenRun,
  listener: StreamReader,
  denials: ReturnType<typeof denialKeeper>,
  stop: AbortController,
) {
  let isUnderWay = false;
  const now = (isLast = false) => {
    const account = listener.account();
    const { usage, model = run.record.model } = account;
    if (account.session !== run.progress.session) run.note({ session: account.session });
    const fault = faultOf(run, account);
    if (fault) stop.abort(fault);
    denials.catchUp(account.denials, isLast);
    if (JSON.stringify([usage, model]) !== JSON.stringify([run.record.usage, run.record.model]))
      run.save({ usage, model: model && run.line(model) });
    isUnderWay = account.underWay;
    return account;
  };
  // An unguarded agent must not get as far as a tool call, so the first events do not wait for the timer.
  return { now, soon: () => isUnderWay || now() };
}

function faultOf(
  { record, files }: OpenRun,
  { isFatal, failure, underWay, usage }: AgentAccount,
): RunEnding | undefined {
  if (isFatal && failure) return failed(failure);
  if (underWay && !guardHasReported(files))
    return failed("the guard's hook never reported, so the run was not guarded");
  const cap = headlessOf(record.runtime).capsOwnCost ? null : record.maxCostUsd;
  if (cap && (usage.costUsd ?? 0) > cap) return failed(`it reached its cost cap of ${dollars(cap)}`);
  return undefined;
}
