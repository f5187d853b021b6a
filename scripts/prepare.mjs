// npm's `prepare` step. A global install from git gets here without the build tools.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, installPackages, npm, root } from './programs.mjs';

/*
 * To prepare a git package, npm runs `npm install` in a temporary clone, and passes `--global` on to it. That replaces
 * the folder that is being installed, dependencies and all, with a link to the clone, which is then deleted:
 * https://github.com/npm/cli/issues/6984. So the folder is made again.
 */
const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global_prefix: prefix = '' } = process.env;
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/skillmoat');
const wasReplaced = isFromGit && existsSync(installed) && realpathSync(installed) === root;

if (wasReplaced) {
  unlinkSync(installed);
  mkdirSync(installed, { recursive: true });
}
if (!existsSync(join(root, 'node_modules/rolldown'))) installPackages('.', ['--ignore-scripts']);
build();
// This comes last, because npm may still have been unpacking into the folder.
if (wasReplaced) {
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  rmSync(join(installed, 'node_modules'), { recursive: true, force: true });
  writeFileSync(join(installed, 'package.json'), JSON.stringify({ dependencies }));
  npm(installed, ['install', '--ignore-scripts', '--no-package-lock']);
}
