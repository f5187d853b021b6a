import { main } from './main.ts';

void main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
  // Once nothing is left to do, there is no need to wait while Node frees its memory.
  process.once('beforeExit', () => process.exit());
});
