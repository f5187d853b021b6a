import { join } from 'node:path';
import { packagePath } from '../../src/package.ts';

const installed = packagePath('test/programs/node_modules');

/** The built command, and the real programs that tests and benchmarks drive. */
export const programs = {
  skillmoat: packagePath('dist/skillmoat.cjs'),
  claude: join(installed, '.bin/claude'),
  codex: join(installed, '.bin/codex'),
  gemini: join(installed, '.bin/gemini'),
  copilot: join(installed, '.bin/copilot'),
  opencode: join(installed, '.bin/opencode'),
  /** The `skills` CLI, which needs `node24`. */
  peer: join(installed, 'skills/bin/cli.mjs'),
  node24: join(installed, 'node/bin/node'),
};
