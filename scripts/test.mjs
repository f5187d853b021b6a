// `npm test`: sets up whatever is missing, then runs every check and test. Arguments go to Vitest.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, installPackages, root, runTool } from './programs.mjs';
import { installSystemPrograms } from './system-programs.mjs';

installPackages('.', ['--ignore-scripts']);
installPackages('test/programs');
installSystemPrograms();
build();
runTool('oxfmt', ['--check']);
runTool('oxlint', ['--config', 'oxlint.config.mjs', '--type-aware', '--deny-warnings']);
for (const project of ['.', 'web', 'mod']) {
  if (existsSync(join(root, project, 'tsconfig.json'))) runTool('tsc', ['-p', project]);
}
runTool('vitest', ['run', ...process.argv.slice(2)]);
