// npm's `prepare` step. A global install from git gets here without the build tools.
import { cpSync, existsSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, installPackages, root } from './programs.mjs';

if (process.env._PACOTE_NO_PREPARE_) undoGlobalLink(process.env.npm_config_global_prefix);
if (!existsSync(join(root, 'node_modules/rolldown'))) installPackages('.', ['--ignore-scripts']);
build();

/**
 * To prepare a git package, npm runs `npm install` in a temporary clone, and passes `--global` on to it. That sets aside
 * the folder that is being installed and links the clone in its place, so the install fails once the clone is deleted:
 * https://github.com/npm/cli/issues/6984. This puts the folder back, with whatever was unpacked through the link.
 */
function undoGlobalLink(prefix) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/skillmoat');
  if (!existsSync(installed) || realpathSync(installed) !== root) return;
  const setAside = readdirSync(dirname(installed)).find((name) => name.startsWith('.skillmoat-'));
  if (!setAside) return;
  unlinkSync(installed);
  renameSync(join(dirname(installed), setAside), installed);
  if (existsSync(join(root, 'node_modules')))
    cpSync(join(root, 'node_modules'), join(installed, 'node_modules'), { recursive: true });
}
