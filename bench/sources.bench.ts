// npm run bench -- sources FOLDER [--skill NAME] [--runs N]
// Packs a folder of real skills, then times Skillmoat, scan included, and the `skills` CLI in turn on a site on loopback
// and on a package in node_modules. Each run has an empty cache.
import { once } from 'node:events';
import { cpSync, readFile } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createMachine } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { median, printHardware, printTable } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { skill: { type: 'string', default: 'pdf' }, runs: { type: 'string', default: '7' } },
});
if (!positionals[0]) throw new Error('name a folder of skills, such as skills/ in a clone of anthropics/skills');

const machine = createMachine();
const { project, home } = machine;
const site = machine.folder('site');
const server = createServer((request, response) =>
  readFile(join(site.path, new URL(request.url, 'http://site.invalid').pathname), (error, bytes) =>
    response.writeHead(error ? 404 : 200).end(bytes),
  ),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address()['port']}`;

async function time(program, args) {
  project.write({ '.agents': null, 'skills-lock.json': null });
  home.write({ '.cache': null, '.local': null });
  const start = performance.now();
  const { code, stdout, stderr } = await project.start(programs.node24, [program, ...args], {
    env: { DISABLE_TELEMETRY: '1' },
  }).done;
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}\n${stderr}${stdout}`);
  return performance.now() - start;
}

try {
  await time(programs.skillmoat, ['pack', resolve(positionals[0]), '--out', site.path, '--force']);
  project.write({ 'package.json': '{ "dependencies": { "kit": "*" } }', 'node_modules/kit/package.json': '{}' });
  cpSync(resolve(positionals[0]), project.join('node_modules/kit/skills'), { recursive: true });
  const jobs = {
    'One skill of a site': ['add', url, '--skill', values.skill],
    'Every skill of a site': ['add', url],
    'Sync one skill': ['sync', '--include', `kit#${values.skill}`],
  };
  const rows = [];
  for (const [job, words] of Object.entries(jobs)) {
    const [ours, theirs] = [[], []];
    for (let run = 0; run < Number(values.runs); run++) {
      ours.push(await time(programs.skillmoat, [...words, '-y', '--force', '-a', 'codex']));
      theirs.push(await time(programs.peer, [...words, '-y', '-a', 'codex']));
    }
    rows.push([job, median(ours), median(theirs), median(theirs) / median(ours)]);
  }
  printHardware();
  printTable([['Job', 'Skillmoat, ms', 'skills, ms', 'Ratio'], ...rows]);
} finally {
  server.close();
  machine.dispose();
}
