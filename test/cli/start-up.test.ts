import { expect, it } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { succeeds } from '../support/scratch.ts';

it('lists skills with a few chunks, and without the installer', async () => {
  const { project, home } = withAcme();
  await succeeds(project.run('add', 'acme/skills', '-s', 'pdf', '-y'));
  await succeeds(project.run('list'));
  const [, index] = JSON.parse(home.read('.cache/skillmoat/compiled/list').split('\n', 1)[0]);
  const chunks = index.map(([file]) => /\w+/.exec(file)![0]);
  expect(chunks).toContain('installed');
  expect(chunks).not.toContain('installer');
  expect(chunks.length).toBeLessThan(10);
});
