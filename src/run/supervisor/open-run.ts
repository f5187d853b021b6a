import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { SkillmoatError } from '../../error.ts';
import { readStateFile } from '../../files/state-file.ts';
import { packagePath } from '../../package.ts';
import { runCaps, type FinalStatus, type RunPhase } from '../../protocol/run.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { maskSecrets } from '../../text/mask-secrets.ts';
import { oneLine } from '../../text/printable.ts';
import { environmentsBeforeTmux } from '../environment.ts';
import { appendLog, type LogEvent } from '../log.ts';
import { credentialValues, folderMask, maskAddedLines, maskHunks, pathMask, secretMask } from '../masks.ts';
import type { Plan } from '../plan/plan.ts';
import { type RunRecord, writeRecord } from '../record.ts';
import { writeStored, type RunFiles } from '../store.ts';

export interface RunEnding {
  status: FinalStatus;
  reason: string | null;
}

/** How far a run has come, so that another process can finish it. */
export interface Progress {
  version: 1;
  /** The identity of the process that is in charge. */
  supervisor?: string;
  /** The worktree's folder in the repository. It is set just before the agent starts, since the agent could hide it. */
  gitFolder?: string;
  agent?: string;
  /** The agent's id for the conversation, by which its spending can be read afterwards. */
  session?: string;
  /** The ids of the denials that the record has. */
  denied?: string[];
  outcome?: RunEnding;
  /** The worktree's content, once the patch is safely stored. */
  tree?: string;
  /** Why the worktree holds something that the patch does not. */
  unsaved?: string;
  commit?: string;
}

export type OpenRun = ReturnType<typeof openRun>;

interface OpenOptions {
  echo?: (events: LogEvent[]) => void;
  /** The variables that a profile gives its agent, for a process that did not inherit them. */
  profileEnv?: (profile: string) => Environment;
}

/** The means to move a run on. Only the holder of its lock may use them. */
export function openRun(context: Context, files: RunFiles, { echo, profileEnv }: OpenOptions) {
  const plan = readStateFile<Plan>(files.plan);
  if (!plan) throw new SkillmoatError('invalid_state', `${files.plan} is missing`);
  const record = readStateFile<RunRecord>(files.record) ?? plan.record;
  const progress = readStateFile<Progress>(files.progress) ?? { version: 1 };
  const { caller, profile } = environmentsBeforeTmux(context.env);
  const environments = [caller, profileEnv?.(record.profile) ?? profile];
  const withoutSecrets = secretMask(...environments);
  const ownFolders = [
    [plan.worktree, '.'],
    [files.folder, '<run>'],
    [join(files.mount, 'skills'), '<skills>'],
    [context.folders.state, '<state>'],
  ] as const;
  const withoutOwnFolders = folderMask(ownFolders);
  const withoutPaths = pathMask(context, [
    ...ownFolders,
    [record.repository, '<repository>'],
    [packagePath(), '<skillmoat>'],
  ]);
  /** Text from the agent or a program, with no secret and none of this machine's own folders. */
  const mask = (text: string) => withoutPaths(maskSecrets(withoutSecrets(text)));
  /** Narrower than `mask`: code may rightly hold `/root`, or what merely looks like a password. */
  const maskPatch = (patch: string) =>
    maskHunks(maskAddedLines(patch, (text) => withoutOwnFolders(withoutSecrets(text))));
  const line = (text: string) => oneLine(mask(text.slice(0, runCaps.logText)), runCaps.line);

  const save = (changes: Partial<RunRecord>) => writeRecord(files, Object.assign(record, changes));
  const log = (events: LogEvent[]) => {
    if (events.length === 0) return;
    const safe = events.map(({ type, text }) => ({
      type,
      text: type === 'text' ? mask(text.slice(0, runCaps.logText * 2)) : line(text),
    }));
    appendLog(files.log, safe);
    echo?.(safe);
  };

  return {
    context,
    files,
    plan,
    record,
    progress,
    mask,
    maskPatch,
    secretValues: credentialValues(...environments),
    line,
    save,
    log,
    note: (changes: Partial<Progress>) => writeStored(files.progress, Object.assign(progress, changes)),
    enter(phase: RunPhase, changes: Partial<RunRecord> = {}) {
      log([{ type: 'phase', text: phase }]);
      save({ ...changes, phase });
    },
  };
}

export function failed(reason: string): RunEnding {
  return { status: 'failed', reason };
}

export const cancelled: RunEnding = { status: 'cancelled', reason: null };

/** Text of at most `most` bytes of UTF-8, cut between characters. */
export function capped(whole: string, most: number): { text: string; truncated: boolean } {
  const bytes = Buffer.from(whole);
  return { text: new StringDecoder().write(bytes.subarray(0, most)), truncated: bytes.length > most };
}
