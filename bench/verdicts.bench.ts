// npm run bench -- verdicts [--repositories FOLDER] [--cases FILE] [--against OTHER/dist/skillmoat.cjs] [--list]
// Measures the scanner's targets. FOLDER holds checkouts of repositories. FILE holds an array of
// {name, label: "harmful" | "innocent", language, files}, whose SKILL.md has no frontmatter. --list names each miss.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { skillText } from '../test/support/files.ts';
import { createMachine, loopbackOnly } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { printHardware, printTable, timeProgram } from './measure.ts';

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: { repositories: text, cases: text, against: text, list: { type: 'boolean' } },
});
const builds = [programs.skillmoat, ...(values.against ? [resolve(values.against)] : [])];
const names = ['this build', 'the other'];
const machine = createMachine();
const share = (part, whole) =>
  `${part.length} of ${whole.length} (${((100 * part.length) / whole.length).toFixed(2)}%)`;
const grave = ({ findings }) =>
  findings.filter(({ level, rule }) => level !== 'notice' && rule !== 'unrestricted-shell');

try {
  printHardware();
  if (values.repositories) measureRepositories(resolve(values.repositories));
  if (values.cases) measureCases(JSON.parse(readFileSync(values.cases, 'utf8')));
} finally {
  machine.dispose();
}

/** Scans with an empty cache. CPU time says more than the clock on a busy machine. */
function scan(build, paths) {
  const { env, home, project } = machine;
  const report = `require('fs').writeFileSync('cpu.json', JSON.stringify(process.cpuUsage()))`;
  project.write({ 'cpu.cjs': `if (require('worker_threads').isMainThread) process.on('exit', () => ${report});` });
  rmSync(home.join('.cache'), { recursive: true, force: true });
  const command = [programs.node24, '--require', './cpu.cjs', build, 'scan', '--json', ...paths];
  const { stdout, ms } = timeProgram(command, { cwd: project.path, env: { ...env, ...loopbackOnly }, codes: [0, 3] });
  const { user, system } = project.readJson('cpu.json');
  return { results: JSON.parse(stdout), seconds: [(user + system) / 1e6, ms / 1000] };
}

function measureRepositories(folder) {
  const checkouts = readdirSync(folder, { withFileTypes: true }).filter((entry) => !entry.isFile());
  const paths = checkouts.map(({ name }) => join(folder, name));
  const rows = builds.map((build, index) => {
    const { results, seconds } = scan(build, paths);
    const refused = results.filter(({ verdict }) => verdict === 'block' || verdict === 'incomplete');
    const asked = results.filter((result) => result.verdict === 'consent' && grave(result).length > 0);
    if (index === 0) for (const result of [...refused, ...asked]) list(result.path.slice(folder.length + 1), result);
    return [names[index], share(refused, results), share(asked, results), ...seconds];
  });
  printTable([['Real skills', 'block or incomplete', 'consent, bare Bash apart', 'CPU seconds', 'seconds'], ...rows]);
}

function measureCases(cases) {
  for (const [index, { files }] of cases.entries())
    machine.folder(`cases/${index}`, { ...files, 'SKILL.md': skillText('sample', { body: files['SKILL.md'] ?? '' }) });
  const folder = join(machine.folder('cases/0', {}).path, '..');
  const rows = builds.map((build, index) => {
    const byFolder = new Map(scan(build, [folder]).results.map((result) => [basename(result.path), result]));
    const judged = cases.map((one, at) => ({ ...one, result: byFolder.get(String(at)) }));
    const cells = ['harmful', 'innocent'].map((label) => {
      const all = judged.filter((one) => one.label === label);
      const isRight = ({ result }) => (result.verdict === 'pass') === (label === 'innocent');
      if (index === 0)
        for (const one of all) if (!isRight(one)) list(`${label} ${one.name} (${one.language})`, one.result);
      return share(all.filter(isRight), all);
    });
    return [names[index], ...cells];
  });
  printTable([['Cases', 'harmful, need more than -y', 'innocent, pass'], ...rows]);
}

function list(name, result) {
  if (!values.list) return;
  const found = grave(result).map(
    ({ rule, level, file, line, message }) => `\n  ${level} ${rule} ${file}:${line} ${message}`,
  );
  console.log(name + found.slice(0, 3).join(''));
}
