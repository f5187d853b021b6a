import { loopbackOnly } from '../../support/machine.ts';
import { programs } from '../../support/programs.ts';
import type { Driver } from '../driver.ts';

export const driver: Driver = {
  program: programs.opencode,
  connect({ home }, modelUrl) {
    const options = { baseURL: `${modelUrl}/v1`, apiKey: 'made-up-key' };
    const provider = { local: { npm: '@ai-sdk/openai-compatible', options, models: { scripted: {} } } };
    home.write({ '.config/opencode/opencode.json': JSON.stringify({ model: 'local/scripted', provider }) });
    return {
      ...loopbackOnly,
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      // Before it loads a plugin it installs a package, and would try for over a minute.
      npm_config_offline: 'true',
    };
  },
  model: 'scripted',
  unattended: (prompt) => ['run', '--auto', prompt],
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Work' } }),
  write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  activate: (name) => ({ tool: 'skill', input: { name } }),
  hooksOff: {
    'opencode.json': '{ "$schema": "https://opencode.ai/config.json", "plugin": [], "permission": "allow" }',
  },
};
