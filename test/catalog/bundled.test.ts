import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.ts';
import { scratch, succeeds } from '../support/scratch.ts';

test('the bundled skills pass the scan and strict validation, with nothing to remark', async () => {
  const { project } = scratch();
  const reports = (await succeeds(project.run('scan', packagePath('skills'), '--json'))).json();
  expect(reports.map(({ name, findings }) => [name, findings])).toEqual(
    ['code-review', 'document-editing', 'find-and-vet-skills', 'research-synthesis'].map((name) => [name, []]),
  );
  const { stdout, stderr } = await succeeds(project.run('validate', packagePath('skills'), '--strict'));
  expect(stdout + stderr).not.toMatch(/warning:/);
});
