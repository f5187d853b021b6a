import { runCli } from './main.ts';

void runCli(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
  // Once nothing is left to do, there is no need to wait while Node frees its memory.
  process.once('beforeExit', () => process.exit());
});
