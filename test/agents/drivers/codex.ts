import { codexEnvironment } from '../../support/agents.ts';
import { programs } from '../../support/programs.ts';
import type { Driver } from '../driver.ts';

const shell = (cmd) => ({ tool: 'exec_command', input: { cmd, login: false } });

export const driver: Driver = {
  program: programs.codex,
  connect: codexEnvironment,
  model: 'scripted',
  unattended: (prompt) => ['exec', '--sandbox=danger-full-access', prompt],
  welcome({ home }, folder) {
    const file = '.codex/config.toml';
    home.write({ [file]: `${home.read(file)}[projects."${folder}"]\ntrust_level = "trusted"\n` });
  },
  shell,
  write: (path, content) =>
    shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEND`),
  activate: (_name, folder) => shell(`cat ${folder}/SKILL.md`),
  hooksOff: { '.codex/config.toml': '[features]\nhooks = false\n' },
};
