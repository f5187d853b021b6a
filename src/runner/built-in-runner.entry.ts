// The runner that `serve` starts. `src/protocol/link/routes.ts` says how.
import { createInterface } from 'node:readline';
import { messageOf } from '../error.ts';
import { builtInRunnerSchema } from '../protocol/link/routes.ts';
import { createContext } from '../settings/context.ts';
import { oneLine } from '../text/printable.ts';
import { withoutRoot } from './pairing.ts';
import { serveAsRunner } from './serve-as-runner.ts';

const tell = (message: string) => process.stderr.write(`${oneLine(message)}\n`);
const context = createContext({ onWarning: tell });

async function start(line: string): Promise<void> {
  const { stateFolder: folder, exposure, ...server } = builtInRunnerSchema.parse(JSON.parse(line));
  await serveAsRunner({ context, server, folder, exposure, defaultFolders: withoutRoot([context.home, context.cwd]) });
}

process.stderr.on('error', () => {});
createInterface(process.stdin)
  .once('close', () => process.exit(0))
  .once('line', (line) => {
    start(line).catch((error: unknown) => {
      tell(messageOf(error));
      process.exit(1);
    });
  });
