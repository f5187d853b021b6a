import { describe, expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';

const shells = {
  bash: { start: ['bash', '--norc'], load: 'source ~/script' },
  zsh: { start: ['zsh', '-f'], load: 'autoload -U compinit; compinit -u -D; source ~/script' },
  fish: { start: ['fish', '--no-config'], load: 'set fish_autosuggestion_enabled 0; source ~/script' },
};

describe.each(Object.keys(shells))('%s', (shell) => {
  test('Tab completes commands, flags, values, paths and installed skills', async () => {
    const machine = scratch();
    const { project, home } = machine;
    home.write({ script: (await succeeds(project.run('completion', shell))).stdout });
    machine.folder('bin', { skillmoat: { target: programs.skillmoat } });
    project.write({
      'drafts/notes.txt': '',
      '.agents/skills/release-notes/SKILL.md': skillText('release-notes'),
      '.agents/skills/$(touch expanded)/SKILL.md': skillText('odd'),
    });
    const terminal = openTerminal(machine, project, [], { program: shells[shell].start });
    terminal.press(`${shells[shell].load}; echo lo''aded`, 'Enter');
    await terminal.shows(/^loaded/m);

    for (const [typed, completed] of [
      ['vali', 'validate'],
      ['validate --stri', 'validate --strict'],
      ['validate --strict dra', 'validate --strict drafts/'],
      ['search --own', 'search --owner'],
      ['pack -o dra', 'pack -o drafts/'],
      ['completion fi', 'completion fish'],
      ['sync -a codex claude-c', 'sync -a codex claude-code'],
      ['sync --agent=claude-c', 'sync --agent=claude-code'],
      ['rm -y rele', 'rm -y release-notes'],
      ['cache pru', 'cache prune'],
    ]) {
      terminal.press('C-u', `skillmoat ${typed}`, 'Tab');
      await terminal.shows(`skillmoat ${completed}`);
    }
    expect(project.has('expanded')).toBe(false);
  });
});

test('an unknown shell is wrong usage', async () => {
  expect((await exits(2, scratch().project.run('completion', 'csh'))).stderr).toContain('bash, zsh, fish');
});
