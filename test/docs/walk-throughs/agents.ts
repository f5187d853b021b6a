import { expect } from 'vitest';
import { packagePath } from '../../../src/package.ts';
import { both, withAcme } from '../../support/acme.ts';
import { runClaude } from '../../support/agents.ts';
import { executable, link, skillText } from '../../support/files.ts';
import { programs } from '../../support/programs.ts';
import { succeeds } from '../../support/scratch.ts';
import type { Page } from '../reader.ts';

/** A project with `pdf` installed for these agents, on a machine that has the real ones. */
async function withPdf(agents = both) {
  const made = withAcme({
    'skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Read', body: 'The pass phrase is lantern-42.\n' }),
    'skills/pdf/scripts/split.sh': null,
    'skills/pdf/scripts/fill.py': executable('#!/bin/sh\necho "filled $1"\n'),
  });
  made.machine.folder('bin', { claude: link(programs.claude), codex: link(programs.codex) });
  await succeeds(made.project.run('add', 'acme/skills', '--skill', 'pdf', ...agents, '--accept', '-y'));
  return made;
}

export const agentPages = {
  async 'docs/guides/guard.md'(page: Page) {
    const { machine, project, entry } = await withPdf();
    const { run } = page.at(machine);
    expect((await run('skillmoat guard on')).stdout).toMatch(/Claude Code +on/);
    const steps = [{ tool: 'Bash', input: { command: 'touch made' } }];
    await runClaude(project, '/pdf', { args: ['--allowedTools', 'Bash'], steps });
    expect(project.has('made')).toBe(false);

    project.write({ '.claude/skills/release/SKILL.md': skillText('release') });
    const publishing = [{ tool: 'Bash', input: { command: 'npm publish' } }];
    const { seen } = await runClaude(project, '/release', { args: ['--allowedTools', 'Bash'], steps: publishing });
    for (const line of page.take('The skill release').trim().split('\n')) expect(seen).toContain(line);

    // In place of `sudo`, the machine-wide folders are moved to where this user can write.
    page.fill({ 'sudo ': '' });
    const managed = machine.folder('managed');
    const env = {
      SKILLMOAT_CLAUDE_MANAGED_DIR: managed.join('claude'),
      SKILLMOAT_CODEX_MANAGED_DIR: managed.join('codex'),
      SKILLMOAT_MANAGED_GUARD_DIR: managed.join('guard'),
    };
    await run('--managed', { env });
    expect(managed.read('claude/managed-settings.json')).toContain(managed.join('guard'));
    expect(managed.read('codex/requirements.toml')).toContain(managed.join('guard'));

    const { grant } = entry('pdf');
    expect((await run('skillmoat revoke')).stdout).toContain('Bash(qpdf:*)');
    expect(entry('pdf').grant).toEqual(grant);

    expect((await run('skillmoat exec')).stdout).toContain('filled form.pdf');
    expect(entry('pdf').grant.sandbox).toBe(true);
    expect((await run('guard log')).stdout).toMatch(/touch made[^]*touch made/);
  },

  async 'docs/guides/reach-agents.md'(page: Page) {
    const { machine, project } = await withPdf(['-a', 'codex']);
    const { run } = page.at(machine);
    const args = ['--mcp-config', page.take('mcpServers'), '--allowedTools', 'mcp__skills'];
    const steps = [{ tool: 'mcp__skills__load_skill', input: { name: 'pdf' } }];
    expect((await runClaude(project, 'Go', { args, steps })).seen).toContain('lantern-42');

    await run('bridge on');
    expect((await runClaude(project, '/pdf')).seen).toContain('lantern-42');

    project.write({ '.agents/skills/pdf': null });
    expect((await run('skillmoat doctor')).stdout).toMatch(/pdf.*missing[^]*skillmoat (install|doctor --fix)/);
  },

  async 'docs/concepts/catalog.md'(page: Page) {
    const { machine, statuses } = await withPdf();
    const { run } = page.at(machine);
    expect((await run('skillmoat catalog')).stdout).toMatch(/pdf +project[^]*pdf +project[^]*<name>\s*pdf/);
    expect((await run('skillmoat disable')).stdout).toMatch(/disabled[^]*enabled/i);
    expect(await statuses()).toEqual({ pdf: 'ok' });
  },

  async 'docs/reference/hook.md'(page: Page) {
    const { project } = await withPdf();
    page.fill({ '/code/app': project.path });
    const input = page.take('SkillmoatActivation');
    const answer = async () =>
      (
        await succeeds(project.start(process.execPath, [packagePath('dist/hook.cjs'), 'claude-code'], { input }).done)
      ).json();
    expect(await answer()).toEqual({ ok: true });
    project.write({ '.agents/skills/pdf/SKILL.md': skillText('pdf') });
    expect(await answer()).toEqual({ ok: false, reason: expect.stringContaining('--current') });
  },
};
