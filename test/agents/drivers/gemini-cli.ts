import { loopbackOnly } from '../../support/machine.ts';
import { programs } from '../../support/programs.ts';
import type { Driver } from '../driver.ts';

const model = 'gemini-2.5-pro';

export const driver: Driver = {
  program: programs.gemini,
  connect({ home, project }, modelUrl) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    home.write({
      '.gemini/settings.json': JSON.stringify(settings),
      '.gemini/trustedFolders.json': JSON.stringify({ [project.path]: 'TRUST_FOLDER' }),
    });
    return { ...loopbackOnly, GEMINI_API_KEY: 'made-up-key', GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_MODEL: model };
  },
  model,
  unattended: (prompt) => ['-p', prompt, '--approval-mode=yolo'],
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
  activate: (name) => ({ tool: 'activate_skill', input: { name } }),
  hooksOff: { '.gemini/settings.json': '{ "hooksConfig": { "enabled": false, "disabled": ["skillmoat"] } }' },
};
