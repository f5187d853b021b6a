// npm run bench -- npx [--runs N]
// Times a first `npx` of this build and of the `skills` CLI, each packed here. Their dependencies come from your registry.
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { programs } from '../test/support/programs.ts';
import { median, printHardware, printTable, timeProgram } from './measure.ts';

const { values } = parseArgs({ options: { runs: { type: 'string', default: '5' } } });
const cwd = mkdtempSync(join(tmpdir(), 'skillmoat-npx-'));
const cache = join(cwd, 'cache');
const PATH = dirname(programs.node24) + delimiter + process.env.PATH;
const env = { ...process.env, PATH, npm_config_cache: cache, DISABLE_TELEMETRY: '1' };

const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size / 1e6, 0);

function measure(name, program) {
  const pack = ['npm', 'pack', '--ignore-scripts', '--json', '--pack-destination', cwd];
  const [{ filename, size }] = JSON.parse(timeProgram(pack, { cwd: dirname(dirname(program)) }).stdout);
  const times = Array.from({ length: Number(values.runs) }, () => {
    rmSync(cache, { recursive: true, force: true });
    return timeProgram(['npx', '--yes', `--package=./${filename}`, name, '--version'], { cwd, env }).ms;
  });
  const downloaded = megabytesIn(join(cache, '_cacache/content-v2'));
  return [name, median(times), size / 1e6, downloaded, megabytesIn(join(cache, '_npx'))];
}

try {
  const rows = [measure('skillmoat', programs.skillmoat), measure('skills', programs.peer)];
  printHardware();
  printTable([['', 'ms', 'MB packed', 'MB with dependencies', 'MB installed'], ...rows]);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
