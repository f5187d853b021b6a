import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { packagePath } from '../../../src/package.ts';
import { loopbackOnly } from '../../support/machine.ts';
import { programs } from '../../support/programs.ts';
import type { Driver } from '../driver.ts';

/** Copilot unpacks 235 MB of itself as it first starts. Every scratch machine shares this one copy. */
const unpacked = packagePath('test/programs/node_modules/.cache/copilot');

export const driver: Driver = {
  program: programs.copilot,
  connect(machine, modelUrl) {
    const env = {
      ...loopbackOnly,
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: 'scripted',
      COPILOT_PKG_CACHE_HOME: unpacked,
    };
    // An enclosed Copilot cannot write there, and its test may be the first.
    if (!existsSync(unpacked)) execFileSync(programs.copilot, ['--version'], { env: { ...machine.env, ...env } });
    return env;
  },
  model: 'scripted',
  unattended: (prompt) => ['-p', prompt, '--allow-all'],
  welcome: ({ home }, folder) => home.write({ '.copilot/config.json': JSON.stringify({ trustedFolders: [folder] }) }),
  shell: (command) => ({ tool: 'bash', input: { command, description: 'A step' } }),
  write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
  activate: (skill) => ({ tool: 'skill', input: { skill } }),
  hooksOff: {
    '.claude/settings.json': '{ "disableAllHooks": true }',
    '.github/copilot/settings.json': '{ "disableAllHooks": true }',
  },
};
