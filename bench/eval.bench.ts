// What an evaluation adds to the agent's own time for each run.
import { basename } from 'node:path';
import { driver as claudeCode } from '../test/agents/drivers/claude-code.ts';
import { driver as codex } from '../test/agents/drivers/codex.ts';
import { link, skillText } from '../test/support/files.ts';
import { createMachine } from '../test/support/machine.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { programs } from '../test/support/programs.ts';
import { median, printHardware, printTable } from './measure.ts';

const [rounds, only] = [Number(process.argv[2] ?? 5), process.argv[3]];
const drivers = [
  { id: 'claude-code', ...claudeCode },
  { id: 'codex', ...codex },
];
const repeat = 4;
const model = await startModelServer([]);

/** An evaluation's start is paid once, so a run's share is what further runs add to a short one. */
async function overhead(agent) {
  const machine = createMachine();
  const { project } = machine;
  const cases = [{ prompt: 'Take notes', assertions: [{ type: 'contains_phrase', phrase: 'done' }] }];
  project.write({ 'notes/SKILL.md': skillText('notes'), 'notes/evals/evals.json': JSON.stringify(cases) });
  machine.folder('bin', { [basename(agent.program)]: link(agent.program) });
  Object.assign(machine.env, agent.connect(machine, model.url));

  async function timed(program, args) {
    const start = performance.now();
    const { code, stdout, stderr } = await project.start(program, args, { env: { PWD: project.path } }).done;
    if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}\n${stderr}${stdout}`);
    return { ms: performance.now() - start, stdout };
  }
  async function evaluate(times) {
    const flags = ['--agent', agent.id, '--repeat', String(times), '--parallel', '1', '--fresh', '--json'];
    const { ms, stdout } = await timed(process.execPath, [programs.skillmoat, 'eval', 'notes', ...flags]);
    const { withSkill, baseline } = JSON.parse(stdout).summary;
    return { ms, inAgent: (withSkill.seconds + baseline.seconds) * times * 1000 };
  }

  const samples = { alone: [], run: [], around: [], start: [] };
  await evaluate(1);
  for (let round = 0; round < rounds; round++) {
    const [short, long] = [await evaluate(1), await evaluate(1 + repeat)];
    const run = (long.ms - short.ms) / (2 * repeat);
    samples.run.push(run);
    samples.around.push(run - (long.inAgent - short.inAgent) / (2 * repeat));
    samples.start.push(short.ms - 2 * run);
    for (let again = 0; again < repeat; again++)
      samples.alone.push((await timed(agent.program, agent.unattended('Take notes'))).ms);
  }
  machine.dispose();
  const [alone, run, around, start] = Object.values(samples).map(median);
  return [agent.id, alone, run, run - alone, around, start];
}

const rows = [];
for (const agent of drivers.filter(({ id }) => !only || id === only)) rows.push(await overhead(agent));
model.close();
printHardware();
printTable([['Agent', 'Alone, ms', 'A run', 'Added', 'Of that, outside the agent', 'Once, at the start'], ...rows]);
