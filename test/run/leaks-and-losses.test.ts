import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { exits } from '../support/scratch.ts';
import { shell, workshop } from './workshop.ts';

/** A run whose agent starts this program of the repository. */
function shopRunning(program, files = {}, laterSteps = []) {
  return workshop({
    steps: [shell('sh work.sh'), ...laterSteps],
    files: {
      'work.sh': program,
      '.agents/skills/notes/SKILL.md': skillText('notes', { more: 'allowed-tools: Bash(sh:*)' }),
      ...files,
    },
  });
}

const token = ['ghp', 'R7kQ2mZp9XvB4nLc8TyW1sHd6JfG3aEu5Ko0'].join('_');

test('ignored files and work in a submodule are kept beside the record, and packages are not', async () => {
  const shop = await shopRunning(
    'mkdir -p out node_modules/a; echo 1,2 > out/report.csv; echo x > node_modules/a/a.js; echo edit > vendor/lib.txt',
    { '.gitignore': 'out/\nnode_modules/\n' },
  );
  shop.origin.git('update-index', '--add', '--cacheinfo', `160000,${'a'.repeat(40)},vendor`);
  shop.origin.git('commit', '-qm', 'Add a submodule');
  const { id, keptFolder, keptFiles, patch } = await shop.run(0, 'notes');
  expect([keptFiles, patch]).toEqual([['out', 'vendor'], '']);
  expect(shop.project.read(`${keptFolder}/out/report.csv`)).toBe('1,2\n');
  expect(shop.project.read(`${keptFolder}/vendor/lib.txt`)).toBe('edit\n');
  expect((await shop.project.run('runs', 'show', id)).stdout).toContain(keptFolder);
  shop.expectNothingLeft();
});

test("a file whose line ends only a later .gitattributes would change is not among a run's changes", async () => {
  const shop = await shopRunning('touch old.txt; echo 1 > new.txt', { 'old.txt': 'a\r\n' });
  shop.origin.write({ '.gitattributes': '*.txt text eol=lf\n' });
  shop.origin.git('add', '.gitattributes');
  shop.origin.git('commit', '-qm', 'Settle line ends');
  expect((await shop.run(0, 'notes')).changedFiles).toEqual(['new.txt']);
});

test('a run can check a submodule out, and write an opened path that does not exist yet', async () => {
  const shop = await shopRunning(
    'set -e; git -c protocol.file.allow=always submodule update -q --init; echo edit >> vendor/lib.txt; mkdir -p ~/reports; echo 1 > ~/reports/a.txt',
  );
  shop.configure({ open: ['~/reports'] });
  const library = shop.machine.github('acme/lib', { 'lib.txt': 'lib\n' });
  shop.origin.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.url, 'vendor');
  shop.origin.commit();
  const { keptFolder } = await shop.run(0, 'notes');
  expect(shop.project.read(`${keptFolder}/vendor/lib.txt`)).toBe('lib\nedit\n');
  expect(shop.machine.home.read('reports/a.txt')).toBe('1\n');
  shop.expectNothingLeft();
});

test("a merged run's worktree stays for as long as it holds the user's ignored files", async () => {
  const shop = await shopRunning(
    'set -e; echo a > a.txt; git add a.txt; git commit -qm A; echo b > b.txt; echo 1 > run.log',
    {
      '.gitignore': '.env\n*.log\nnode_modules\n',
    },
  );
  const { worktree, pullRequest, changedFiles } = await shop.run(0, 'notes', '--output', 'pr');
  expect(changedFiles).toEqual(['a.txt', 'b.txt']);
  const folder = shop.project.folder(worktree);
  folder.write({ '.env': 'MINE=1', 'node_modules/a.js': '' });
  shop.github.merge(pullRequest.number);
  expect((await exits(0, shop.project.run('runs', 'list'))).stderr).toContain('ignored files');
  expect(folder.read('.env')).toBe('MINE=1');
  folder.write({ '.env': null });
  await exits(0, shop.project.run('runs', 'list'));
  shop.expectNothingLeft();
});

test('a credential reaches neither the record, in text or in a binary part, nor a pushed branch', async () => {
  const shop = await shopRunning(
    `printf '\\0%s' "$DEPLOY_TOKEN" > leak.bin; printf '\\0fine' > fine.bin; cat old.txt > copied.txt; echo gone > old.txt`,
    { 'old.txt': `${token}\n` },
  );
  shop.machine.env['DEPLOY_TOKEN'] = 'made-up-value-1234';
  const { patch, patchFile, reason } = await shop.run(1, 'notes', '--output', 'pr');
  expect(patch).not.toContain(token.slice(4));
  expect(patch).toMatch(/b\/leak\.bin\n.*\n.*\nBinary files differ\n/);
  expect(patch).toMatch(/b\/fine\.bin\n.*\n.*\nGIT binary patch\n/);
  expect(shop.project.read(patchFile)).toContain(token);
  // The token is in the base already, so pushing a copy would give nothing away.
  expect(reason).toContain('nothing was pushed, since the run wrote a credential in leak.bin;');
  expect(shop.pushedBranches()).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'what a run leaves in its home, or in a temp file that it names, is kept',
  async () => {
    const shop = await shopRunning(
      'mkdir ~/reports; echo 1 > ~/reports/a.txt; echo 2 > $TMPDIR/chart.svg; echo 3 > $TMPDIR/litter; echo 4 > ~/.toolrc',
      {},
      [{ text: 'See $TMPDIR/chart.svg.' }],
    );
    shop.machine.home.write({ 'documents/mine.txt': 'mine' });
    shop.state.write({ 'notes/mine.txt': 'mine', 'abandoned/plan.json': '{}' });
    for (const name of ['notes', 'abandoned']) utimesSync(shop.state.join(name), 0, 0);
    const { keptFolder, keptFiles } = await shop.run(0, 'notes');
    expect(keptFiles.map((path) => path.replace(/^outside-\w+/, ''))).toEqual(['/home/reports', '/TMPDIR/chart.svg']);
    expect(Object.values(shop.project.tree(keptFolder))).toEqual(['2\n', '1\n']);
    // Its sweep takes only what a start left.
    expect([shop.state.has('notes/mine.txt'), shop.state.has('abandoned')]).toEqual([true, false]);
  },
);
