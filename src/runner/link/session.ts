import { messageOf, SkillmoatError } from '../../error.ts';
import { enclosureProblem } from '../../guard/sandbox/bubblewrap.ts';
import { packageVersion } from '../../package.ts';
import { commands, type CommandName } from '../../protocol/link/commands.ts';
import { linkVersion, serverMessageSchema, type CommandError, type Hello } from '../../protocol/link/messages.ts';
import { readRunSettings } from '../../run/settings.ts';
import { serverDataHere } from '../../settings/kept-from-runs.ts';
import { maskSecrets } from '../../text/mask-secrets.ts';
import { oneLine } from '../../text/printable.ts';
import { isRecord, parseJson } from '../../text/record.ts';
import { listProblems, readShape } from '../../text/shape-problems.ts';
import { readRunnerPolicy } from '../policy.ts';
import { offeredProfiles } from '../profiles.ts';
import type { LocalRunner } from '../runner.ts';
import type { Ledger } from '../runs/ledger.ts';
import type { ServerLink } from './dial.ts';
import { handlersFor, type Handlers } from './handlers.ts';

/** Says hello and reports the runs. The function that it returns takes each of the server's messages. */
export function openSession(runner: LocalRunner, ledger: Ledger, link: ServerLink): (text: string) => void {
  const { warn } = runner.context;
  void link.send({ type: 'hello', linkVersion, ...describeRunner(runner), runs: ledger.owed() });
  ledger.reportTo(link);
  const handlers = handlersFor(runner, ledger, link);

  const hear = async (text: string) => {
    const { data: message } = serverMessageSchema.safeParse(parseJson(text));
    if (!message) return warn(`the server sent something that is no command: ${oneLine(text, 80)}`);
    if (message.type === 'ack') return ledger.acknowledge(message.runId, message.receipt);
    const { id, name, input } = message;
    try {
      await link.send({ type: 'result', id, result: (await obey(handlers, name, input)) ?? {} });
    } catch (error) {
      if (!(error instanceof SkillmoatError)) warn(`${oneLine(name)} failed: ${messageOf(error)}`);
      await link.send({ type: 'error', id, error: commandError(error) });
    }
  };
  return (text) => void hear(text).catch((error: unknown) => warn(messageOf(error)));
}

/** What the runner offers and permits. */
export function describeRunner(runner: LocalRunner): Omit<Hello, 'type' | 'linkVersion' | 'runs'> {
  const { maxPermissionMode, folders, sourceHosts } = readRunnerPolicy(runner);
  const profiles = offeredProfiles(runner).flatMap(({ name, runtime, model, ready }) =>
    ready ? { name, runtime, model } : [],
  );
  const defaultProfile = profiles[0]?.name ?? null;
  const exposure = runner.exposure ?? enclosureProblem(runner.context)?.reason;
  const places = readRunSettings(runner.context).maxConcurrentRuns;
  return {
    version: packageVersion(),
    profiles,
    defaultProfile,
    maxPermissionMode,
    folders,
    sourceHosts,
    exposure,
    besideServer: serverDataHere(runner.context) !== undefined,
    places,
    checksPolicy: true,
    takesTasks: true,
  };
}

function obey(handlers: Handlers, name: string, input: unknown): unknown {
  if (!Object.hasOwn(commands, name))
    throw new SkillmoatError('unknown_command', `this runner has no command ${oneLine(name, 80)}`, {
      kind: 'usage',
      hint: 'upgrade Skillmoat on the runner',
    });
  const result = readShape(commands[name as CommandName].input, input);
  if (!result.problems) return handlers[name as CommandName](result.data as never);
  const problems = listProblems(result.problems, (path) => [name, ...path].join('.'));
  throw new SkillmoatError('invalid_command', problems, { kind: 'usage' });
}

function commandError(error: unknown): CommandError {
  if (!(error instanceof SkillmoatError))
    return { code: 'internal', kind: 'failed', message: maskSecrets(messageOf(error)) };
  const { code, kind, message, hint } = error;
  return {
    code,
    kind,
    message,
    hint,
    details: 'details' in error && isRecord(error.details) ? error.details : undefined,
  };
}
