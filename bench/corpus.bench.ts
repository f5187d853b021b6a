// npm run bench -- corpus REPOSITORY...
// Lists and installs every skill of local git repositories, and compares each installed file with what git holds.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, posix, resolve } from 'node:path';
import { folderName } from '../src/skill/names.ts';
import { groupBy } from '../src/text/order.ts';
import { createMachine } from '../test/support/machine.ts';
import { printTable } from './measure.ts';

const rows = [['repository', 'listed', 'installed', 'files', 'differing', 'ms']];
for (const path of process.argv.slice(2).map((given) => resolve(given))) {
  const machine = createMachine();
  const run = async (project, ...args) => {
    const outcome = await project.run(...args, '--json');
    if (outcome.code !== 0)
      throw new Error(`${path}: ${args[0]} exited ${outcome.code}\n${outcome.stderr.slice(-2000)}`);
    return outcome.json();
  };
  const tree = execFileSync('git', ['-C', path, 'ls-tree', '-r', '-z', 'HEAD'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  }).split('\0');
  const blobs = tree.flatMap((line) =>
    line.startsWith('100') ? [/^(?<mode>\d+) blob (?<id>\w+)\t(?<file>.*)$/s.exec(line).groups] : [],
  );

  const start = performance.now();
  const offers = await run(machine.project, 'add', `file://${path}`, '--list');
  const namesakes = [...groupBy(offers, ({ name }) => folderName(name)).values()];
  let [installed, files, differing] = [0, 0, 0];
  // Skills that share a name cannot share a project, so each round takes one of each name.
  for (let round = 0; namesakes.some((group) => group[round]); round++) {
    const project = machine.repository(`project-${round}`);
    const chosen = namesakes.flatMap((group) => group[round] ?? []);
    await run(project, 'add', `file://${path}`, '--force', '--skill', ...chosen.map((offer) => `./${offer.path}`));
    installed += (await run(project, 'check')).length;
    for (const offer of chosen) {
      for (const { mode, id, file } of blobs.filter((blob) => !offer.path || blob.file.startsWith(`${offer.path}/`))) {
        const copy = project.join(
          '.agents/skills',
          folderName(offer.name),
          posix.relative(offer.path, file).replace(/^skill\.md$/i, 'SKILL.md'),
        );
        const bytes = readFileSync(copy);
        const isSame =
          createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id &&
          (mode === '100755') === Boolean(statSync(copy).mode & 0o100);
        files++;
        if (!isSame) differing++;
      }
    }
  }
  rows.push([
    `${basename(dirname(path))}/${basename(path, '.git')}`,
    offers.length,
    installed,
    files,
    differing,
    performance.now() - start,
  ]);
  if (differing > 0 || installed !== offers.length) process.exitCode = 1;
  machine.dispose();
}
printTable(rows);
