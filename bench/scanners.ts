import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../src/package.ts';
import { loopbackOnly, type Machine } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { timeProgram, type RunOptions } from './measure.ts';

const peers = packagePath('bench/peers/node_modules');

/** What `skillkit scan` does for one skill, in a loop, so that its start-up is paid only once. */
const skillkitLoop = `
  import { readFileSync } from 'node:fs';
  import { SkillScanner } from '${pathToFileURL(`${peers}/@skillkit/core/dist/index.js`).href}';
  const flagged = [];
  for (const path of JSON.parse(readFileSync(0, 'utf8'))) {
    const { stats } = await new SkillScanner().scan(path);
    if (stats.critical + stats.high > 0) flagged.push(path);
  }
  console.log(JSON.stringify(flagged));`;

/** The three scanners, on one Node and a scratch machine. Each takes folders and returns its time and those it flags. */
export function scannersOn({ env, home, project }: Machine) {
  const options = { cwd: project.path, env: { ...env, ...loopbackOnly } };
  const node = programs.node24;

  function ourCommand(paths: string[], { cold = true } = {}): [string[], RunOptions] {
    if (cold) rmSync(home.join('.cache'), { recursive: true, force: true });
    return [[node, programs.skillmoat, 'scan', '--json', ...paths], { ...options, codes: [0, 3] }];
  }

  return {
    ourCommand,
    ours(paths: string[]) {
      const { ms, stdout } = timeProgram(...ourCommand(paths));
      const results = JSON.parse(stdout);
      return {
        ms,
        results,
        flagged: new Set(results.filter(({ verdict }) => verdict !== 'pass').map(({ path }) => path)),
      };
    },
    skillkit(paths: string[]) {
      const { ms, stdout } = timeProgram([node, '--input-type=module', '-e', skillkitLoop], {
        ...options,
        input: JSON.stringify(paths),
      });
      return { ms, flagged: new Set(JSON.parse(stdout)) };
    },
    ferret(paths: string[]) {
      const total = { ms: 0, flagged: new Set() };
      for (const path of paths) {
        const command = [
          node,
          `${peers}/ferret-scan/bin/ferret.js`,
          'scan',
          path,
          '--format',
          'json',
          '--output',
          project.join('ferret.json'),
        ];
        project.write({ 'ferret.json': null });
        total.ms += timeProgram(command, { ...options, codes: [0, 1, 2] }).ms;
        const { summary } = project.readJson('ferret.json');
        if (summary.critical + summary.high > 0) total.flagged.add(path);
      }
      return total;
    },
  };
}
