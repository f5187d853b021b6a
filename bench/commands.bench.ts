// npm run bench -- commands [--size N] [--runs N] [--only PATTERN]
// Times every command, MCP request and library call with N of everything (skills, files, runs) and with ten times that.
// It fails if one has neither a case in commands/cases.ts nor a reason there for going without.
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { commandTable } from '../src/cli/command-table.ts';
import { packagePath } from '../src/package.ts';
import { programs } from '../test/support/programs.ts';
import { casesOf, untimed } from './commands/cases.ts';
import { connectMcp, mcpRequests } from './commands/mcp-requests.ts';
import { createWorld, type Case, type Place, type World } from './commands/world.ts';
import { median, printHardware, printTable, timeProgram } from './measure.ts';

const { values } = parseArgs({
  options: {
    size: { type: 'string', default: '100' },
    runs: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
  },
});
const library = createRequire(import.meta.url)(packagePath('dist/index.cjs'));
const commands = commandTable.flatMap(({ name }) => {
  const { stdout } = timeProgram([process.execPath, programs.skillmoat, name, '--help']);
  const subcommands = stdout.includes(`${name} COMMAND`) ? stdout.match(/(?<=^ {2})[a-z][a-z-]*/gm) : undefined;
  return subcommands?.map((subcommand) => `${name} ${subcommand}`) ?? name;
});

/** One row of the table. `subject` is a command, or an export followed by brackets. */
interface Job extends Pick<Case, 'note' | 'place' | 'before' | 'after'> {
  subject: string;
  work: (place: Place, given) => Promise<unknown>;
}

const resolved = (value, given) => (typeof value === 'function' ? value(given) : value);

function jobsOf(world: World): Job[] {
  const jobs = casesOf(world).flatMap(({ words, call, ...rest }): Job[] => {
    const line = `${resolved(words, { team: { admin: {} } })} `;
    const asCommand = words && {
      subject: commands.find((name) => line.startsWith(`${name} `)),
      work: (place, given) => world.run(place, ...resolved(words, given).split(' ')),
    };
    const asCall = call && {
      subject: `${call[0]}()`,
      async work({ folder, env }, given) {
        const options = resolved(call[1], given);
        const where = { cwd: folder.path, env: { ...world.machine.env, ...env } };
        const result = await library[call[0]](Buffer.isBuffer(options) ? options : { ...options, ...where });
        if (result?.[Symbol.asyncIterator]) for await (const _ of result);
        if (result?.exitCode) throw new Error(`${call[0]} exited ${result.exitCode}`);
        return result;
      },
    };
    return [asCommand, asCall].filter(Boolean).map((job) => ({ ...rest, ...job }));
  });

  let client;
  const mcp = { subject: 'mcp', place: world.places.project, after: () => client.close() };
  const connect = async () => void (client = await connectMcp(world));
  return [
    ...jobs,
    { ...mcp, note: 'start', work: connect },
    ...Object.entries(mcpRequests).flatMap(([name, send]): Job[] => [
      { ...mcp, note: `first ${name}`, before: connect, work: () => send(client) },
      { ...mcp, note: `next ${name}`, before: () => connect().then(() => send(client)), work: () => send(client) },
    ]),
  ];
}

async function time({ place: findPlace, before, work, after }: Job): Promise<number> {
  const place = await findPlace();
  const given = (await before?.(place)) ?? place;
  const start = performance.now();
  const result = await work(place, given);
  const ms = performance.now() - start;
  await after?.(place, result);
  return ms;
}

const sizes = [1, 10].map((factor) => factor * Number(values.size));
const worlds = sizes.map(createWorld);
const [usualJobs, largeJobs] = worlds.map(jobsOf);
const rows: [label: string, usual: number, large: number, ratio: number][] = [];
try {
  for (const [index, job] of usualJobs.entries()) {
    const label = [job.subject, job.note].filter(Boolean).join(', ');
    if (!new RegExp(values.only).test(label)) continue;
    console.error(label);
    // The sizes alternate, so that other work on the machine slows both alike.
    const pairs = [];
    for (let run = 0; run < Number(values.runs); run++) pairs.push([await time(job), await time(largeJobs[index])]);
    const [usual, large] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    rows.push([label, usual, large, large / usual]);
  }
} finally {
  for (const world of worlds) await world.dispose();
}

printHardware();
printTable([['work', ...sizes.map((size) => `${size}, ms`), 'ratio'], ...rows.sort((a, b) => b[3] - a[3])]);
printTable([['not timed here', 'why'], ...Object.entries(untimed)]);
const covered = new Set([...Object.keys(untimed), ...usualJobs.map(({ subject }) => subject)]);
const missing = [...commands, ...Object.keys(library).map((name) => `${name}()`)].filter((name) => !covered.has(name));
if (missing.length > 0) {
  console.error(`These have no case: ${missing.join(', ')}`);
  process.exitCode = 1;
}
