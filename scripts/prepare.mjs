// npm's `prepare` step. A global install from git gets here without the build tools.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, installPackages, root } from './programs.mjs';

if (!existsSync(join(root, 'node_modules/rolldown'))) installPackages('.', ['--ignore-scripts']);
build();
