import type { Engine } from './engine.ts';
import type { ActivateRequest, ListRequest } from './messages.ts';

export interface Program {
  node: string;
  entry: string;
  /** Where listings are kept between sessions. */
  listings?: string;
}

let found: Promise<Program> | undefined;

/** `bridge on` writes `program.json`. Without it the mod is in a checkout, beside the build. */
export function findProgram($: Engine): Promise<Program> {
  return (found ??= $.fs.read(`${$.plugin.root}/program.json`).then(
    (text) => JSON.parse(text) as Program,
    () => ({ node: 'node', entry: `${$.plugin.root}/../dist/bridge.cjs` }),
  ));
}

/** Runs the bridge's program once. */
export async function ask<Answer>($: Engine, request: ListRequest | ActivateRequest): Promise<Answer> {
  const { node, entry } = await findProgram($);
  // It ends before optimised code would pay for itself.
  const run = (program: string) => $.process.run([program, '--no-opt', entry], { stdin: JSON.stringify(request) });
  // The Node that ran `bridge on` may have been upgraded away since.
  const { exitCode, stdout, stderr } = await run(node).catch(() => run('node'));
  if (exitCode === 0) return JSON.parse(stdout) as Answer;
  // So may the program, by another `bridge on`.
  found = undefined;
  if ((await findProgram($)).entry !== entry) return ask($, request);
  throw new Error(stderr.trim().slice(0, 300));
}
