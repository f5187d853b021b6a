import { join } from 'node:path';
import { packagePath } from '../../src/package.ts';
import { isWindows } from './windows-paths.ts';

const installed = packagePath('test/programs/node_modules');
const command = (name) => join(installed, '.bin', isWindows ? `${name}.cmd` : name);

/** The built command, and the real programs that tests and benchmarks drive. */
export const programs = {
  skillmoat: packagePath('dist/skillmoat.cjs'),
  claude: command('claude'),
  codex: command('codex'),
  gemini: command('gemini'),
  copilot: command('copilot'),
  opencode: command('opencode'),
  /** The `skills` CLI, which needs `node24`. */
  peer: join(installed, 'skills/bin/cli.mjs'),
  node24: join(installed, isWindows ? 'node/bin/node.exe' : 'node/bin/node'),
};
