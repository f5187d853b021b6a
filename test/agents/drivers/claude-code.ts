import { claudeEnvironment } from '../../support/agents.ts';
import { programs } from '../../support/programs.ts';
import type { Driver } from '../driver.ts';

export const driver: Driver = {
  program: programs.claude,
  connect: (_machine, modelUrl) => claudeEnvironment(modelUrl),
  model: 'claude',
  unattended: (prompt) => ['-p', prompt, '--permission-mode=manual', '--allowedTools=Bash,Read,Write,Edit,Skill'],
  welcome({ home }, folder) {
    const settings = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ['made-up-key'] },
      projects: { [folder]: { hasTrustDialogAccepted: true } },
    };
    home.write({ '.claude.json': JSON.stringify(settings) });
  },
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
  activate: (skill) => ({ tool: 'Skill', input: { skill } }),
  hooksOff: { '.claude/settings.json': '{ "disableAllHooks": true }' },
};
