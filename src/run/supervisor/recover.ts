import { existsSync } from 'node:fs';
import { unless, ignoring } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { isRunning } from '../../files/process-identity.ts';
import { readText } from '../../files/read.ts';
import { isFinal } from '../../protocol/run.ts';
import type { Context } from '../../settings/context.ts';
import { runMarker } from '../environment.ts';
import { headlessCommandOf, streamSourceOf } from '../headless-task.ts';
import { readRunSettings } from '../settings.ts';
import type { RunFiles } from '../store.ts';
import { denialKeeper } from './denials.ts';
import { finishRun } from './finish.ts';
import { cancelled, failed, openRun } from './open-run.ts';
import { killTree } from './process-tree.ts';

/** Finishes a run whose supervisor died, unless another process holds the run for longer than `patienceMs`. */
export async function recoverRun(context: Context, files: RunFiles, patienceMs: number): Promise<void> {
  const recover = async () => {
    if (!existsSync(files.record)) return;
    // Broken settings must not keep a run from ending.
    const profileEnv = (name: string) =>
      unless(['invalid_settings'], () => readRunSettings(context))?.profiles[name]?.env ?? {};
    const run = openRun(context, files, { profileEnv });
    if (isFinal(run.record.status)) return;
    const { agent, outcome, session } = run.progress;
    await killTree({
      marker: `${runMarker}=${files.folder}`,
      // Without a start time in its identity, the id may be a stranger's by now.
      leader: agent && !agent.endsWith('.') && isRunning(agent) ? parseInt(agent) : undefined,
    });
    if (!outcome) denialKeeper(run).catchUp([], true);
    if (!outcome && session) {
      const reader = (await headlessCommandOf(run.plan)).readStream({ ...streamSourceOf(run.plan), session });
      const { usage } = reader.account();
      if (usage.inputTokens >= run.record.usage.inputTokens) run.save({ usage });
    }
    const death = readText(files.crash) ?? `its supervisor was killed while the run was ${run.record.phase}`;
    await finishRun(run, existsSync(files.cancelled) ? cancelled : failed(death));
  };
  await exclusively(files.lock, recover, { timeoutMs: patienceMs }).catch(ignoring('busy'));
}
