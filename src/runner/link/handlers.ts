import type { CommandInput, CommandName, CommandResult } from '../../protocol/link/commands.ts';
import { find } from '../../sources/directory/search.ts';
import { readInventory } from '../projects/inventory.ts';
import { checkProject } from '../projects/project.ts';
import type { LocalRunner } from '../runner.ts';
import type { Ledger } from '../runs/ledger.ts';
import { startProjectRun } from '../runs/start-project-run.ts';
import { installSkill, removeSkill } from '../skills/change.ts';
import { followUpstream } from '../skills/follow-upstream.ts';
import { makePreview, readPreviewFile } from '../skills/previews.ts';
import type { ServerLink } from './dial.ts';
import { Streams } from './streams.ts';

type Answer<Name extends CommandName> = CommandResult<Name> extends Record<string, never> ? void : CommandResult<Name>;

export type Handlers = { [Name in CommandName]: (input: CommandInput<Name>) => Promise<Answer<Name>> };

/** All that a server can make this machine do. */
export function handlersFor(runner: LocalRunner, ledger: Ledger, link: ServerLink): Handlers {
  const streams = new Streams(runner, ledger, link);
  return {
    checkProject: (input) => checkProject(runner, input),
    inventory: ({ project }) => readInventory(runner, project),
    search: async ({ query }) => ({ items: await find(runner.context, { query }) }),
    inspect: (input) => makePreview(runner, input),
    previewFile: (input) => readPreviewFile(runner, input),
    install: (input) => installSkill(runner, input),
    remove: (input) => removeSkill(runner, input),
    followUpstream: (input) => followUpstream(runner, input),
    startRun: (input) => ledger.start(input.runId, () => startProjectRun(runner, input)),
    cancelRun: ({ runId }) => ledger.cancel(runId),
    followRun: (input) => streams.follow(input),
    attachTerminal: (input) => streams.attach(input),
    typeInTerminal: ({ streamId, bytes }) => streams.steer(streamId, ({ type }) => type(Buffer.from(bytes, 'base64'))),
    resizeTerminal: ({ streamId, ...size }) => streams.steer(streamId, ({ resize }) => resize(size)),
    closeStream: ({ streamId }) => streams.close(streamId),
  };
}
