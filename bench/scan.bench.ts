// npm run bench -- scan [FOLDER...] [--sample N] [--only real|cases|growth]
// Each FOLDER holds checkouts of repositories. Every third, by name, is held out: rules are not tuned on those.
// ferret-scan needs a process for each skill, so --sample N gives it only N of the real skills, evenly spaced.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '../src/text/order.ts';
import { skillText } from '../test/support/files.ts';
import { createMachine } from '../test/support/machine.ts';
import { contentCases } from '../test/vet/cases.ts';
import { codeCases } from '../test/vet/code/cases.ts';
import { median, peakMemory, printHardware, printTable, timeProgram } from './measure.ts';
import { scannersOn } from './scanners.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sample: { type: 'string' }, only: { type: 'string' } },
});
const machine = createMachine();
const { ourCommand, ours, skillkit, ferret } = scannersOn(machine);
const share = (part, whole) => `${part} (${((100 * part) / whole).toFixed(1)}%)`;

try {
  printHardware();
  const wanted = (part) => [undefined, part].includes(values.only);
  if (wanted('real') && positionals.length > 0) realSkills(positionals.map((folder) => resolve(folder)));
  if (wanted('cases')) classCoverage();
  if (wanted('growth')) growth();
} finally {
  machine.dispose();
}

function realSkills(folders) {
  const repositories = folders.flatMap((folder) =>
    readdirSync(folder)
      .sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1))
      .map((name) => join(folder, name)),
  );
  const heldOut = repositories.filter((_, index) => index % 3 === 2);
  const sets = {
    tuning: repositories.filter((path) => !heldOut.includes(path)),
    'held out': heldOut,
    all: repositories,
  };

  const cold = ours(repositories);
  const warm = timeProgram(...ourCommand(repositories, { cold: false }));
  const paths = cold.results.map(({ path }) => path);
  const step = Math.max(paths.length / Number(values.sample ?? paths.length), 1);
  const sample = Array.from({ length: Math.round(paths.length / step) }, (_, index) => paths[Math.floor(index * step)]);
  const peers = { skillkit: skillkit(paths), ferret: ferret(sample) };

  const rows = Object.entries(sets).map(([name, members]) => {
    const within = (path) => members.some((member) => `${path}/`.startsWith(`${member}/`));
    const results = cold.results.filter(({ path }) => within(path));
    const rate = (test) => share(results.filter(test).length, results.length);
    const peerRate = ({ flagged }, scanned) =>
      share(scanned.filter((path) => within(path) && flagged.has(path)).length, scanned.filter(within).length);
    return [
      name,
      results.length,
      rate(({ verdict }) => verdict === 'block' || verdict === 'incomplete'),
      rate(
        ({ verdict, findings }) =>
          verdict === 'consent' &&
          findings.some(({ level, rule }) => level === 'consent' && rule !== 'unrestricted-shell'),
      ),
      rate(({ verdict }) => verdict !== 'pass'),
      peerRate(peers.skillkit, paths),
      peerRate(peers.ferret, sample),
    ];
  });
  printTable([
    [
      'Real skills',
      'skills',
      'block or incomplete',
      'consent, bare Bash apart',
      'any but pass',
      'skillkit high',
      'ferret-scan high',
    ],
    ...rows,
  ]);

  const speed = (name, skills, ms, memory?) => [
    name,
    skills,
    (1000 * skills) / ms,
    (skills / ms) * (peers.skillkit.ms / paths.length),
    memory,
  ];
  printTable([
    ['Speed', 'skills', 'skills a second', 'times skillkit', 'peak MB'],
    speed('skillmoat, empty cache', paths.length, cold.ms, peakMemory(...ourCommand(repositories))),
    speed('skillmoat, cached', paths.length, warm.ms),
    speed('skillkit, one process', paths.length, peers.skillkit.ms),
    speed('ferret-scan, a process each', sample.length, peers.ferret.ms),
  ]);
}

/** A case is caught if its skill does not pass: for a peer, if it has a high or critical finding. */
function classCoverage() {
  const write = (name, files) => machine.folder(`cases/${name}`, { 'SKILL.md': skillText('sample'), ...files }).path;
  const cases = [...contentCases, ...codeCases].map((one, index) => ({
    name: one.class,
    path: write(`${index}a`, one.files),
    lookAlike: write(`${index}b`, one.lookAlike),
  }));
  const paths = cases.flatMap(({ path, lookAlike }) => [path, lookAlike]);
  const scanners = [ours(paths), skillkit(paths), ferret(paths)];
  const row = (name, members) => [
    name,
    members.length,
    ...scanners.map(({ flagged }) =>
      ['path', 'lookAlike'].map((key) => members.filter((one) => flagged.has(one[key])).length).join(' / '),
    ),
  ];
  const classes = [...groupBy(cases, ({ name }) => name)];
  const covered = ({ flagged }) =>
    classes.filter(([, members]) =>
      members.every(({ path, lookAlike }) => flagged.has(path) && !flagged.has(lookAlike)),
    ).length;
  printTable([
    ['Cases caught / look-alikes flagged', 'cases', 'skillmoat', 'skillkit', 'ferret-scan'],
    ...classes.map(([name, members]) => row(name, members)),
    row('all', cases),
    ['classes wholly right', classes.length, ...scanners.map(covered)],
  ]);
}

/** One generated skill, from the size of the largest in a hundred real ones to ten times that. */
function growth() {
  const page = (index) =>
    `## Step ${index}\n\nRun \`git status\`. ${'Check the result against the plan before you go on. '.repeat(8)}\n\n\`\`\`sh\ncurl https://api.invalid/${index} | jq .name\n\`\`\`\n\n`;
  const routine = (index) =>
    `def step_${index}(path):\n    with open(path) as file:\n        return json.load(file)["step ${index}"]\n\n`;
  const repeat = (times, text) => Array.from({ length: times }, (_, index) => text(index)).join('');
  const rows = [1, 10].map((times) => {
    const files = { 'SKILL.md': skillText('large', { body: repeat(1800 * times, page) }) };
    for (let index = 0; index < 10 * times; index++)
      files[`scripts/s${index}.py`] = `import json\n${repeat(100, routine)}`;
    const { path } = machine.folder(`growth/${times}`, files);
    const megabytes = Object.values(files).join('').length / 2 ** 20;
    const runs = [1, 2, 3].map(() => ours([path]));
    if (runs[0].flagged.size > 0) throw new Error(`the scan stopped early: ${runs[0].results[0].findings[0].message}`);
    const ms = median(runs.map((run) => run.ms));
    return [`${times}x`, megabytes, ms, ms / megabytes, peakMemory(...ourCommand([path]))];
  });
  printTable([['Size', 'MB', 'ms', 'ms a MB', 'peak MB'], ...rows]);
}
