import { expect } from 'vitest';
import { claude, graded, lab, skillBody } from '../../eval/lab.ts';
import { skillText } from '../../support/files.ts';
import { succeeds } from '../../support/scratch.ts';
import type { Page } from '../reader.ts';

export const evaluationPages = {
  async 'docs/guides/evaluate.md'(page: Page) {
    const { machine } = await lab(claude, {
      work: (text) =>
        text.includes('What changed since v2')
          ? [claude.activate('release-notes', '')]
          : text.includes(skillBody.trim())
            ? [claude.shell('cp commits.txt NOTES.md')]
            : [],
      grade: (text) => (text.includes('Drop Node 18') ? graded([true, 'Drop Node 18']) : graded([false, ''])),
    });
    const { project } = machine;
    const published = { 'skills/release-notes/SKILL.md': skillText('release-notes') };
    const acme = machine.github('acme/skills', published);
    project.write({ 'skills/release-notes/SKILL.md': skillText('release-notes', { body: skillBody }) });
    const { run } = page.at(machine);
    await run('skillmoat init');
    project.folder('skills/release-notes/evals').write({
      'triggers.json': page.take('should_trigger'),
      'evals.json': page.take('"evals"'),
      'files/commits.txt': 'Drop Node 18\n',
    });

    page.fill({ 'skillmoat eval': 'skillmoat eval --repeat 1' });
    expect((await run('skillmoat validate')).stdout).toMatch(
      /2 of 2 triggers passed, 1 of 1 case passed[^]*too few to tell/,
    );
    expect((await run('--catalog')).stdout).toContain('2 of 2 triggers passed.');
    await succeeds(project.run('add', 'acme/skills', '-y', '-a', 'claude-code'));
    acme.commit({ 'skills/release-notes/more.md': 'More.\n' });
    page.fill({ 'update --eval': 'update --eval -y' });
    expect((await run('--against')).stdout).toMatch(/Other version[^]*updated +release-notes/);
    await run('--output');
    expect(project.read('eval-results/junit.xml')).toContain('name="breaking-first"');
  },
};
