// What the bridge adds to Claude Code's start, and whether a bridged slash command works every time.
// Usage: npm run bench -- bridge [ROUNDS]
import { runClaude } from '../test/support/agents.ts';
import { skillText } from '../test/support/files.ts';
import { createMachine } from '../test/support/machine.ts';
import { median, printHardware, printTable } from './measure.ts';

const rounds = Number(process.argv[2] ?? 21);
const trials = 50;
const description =
  'Prepares the quarterly figures and checks them against the ledger. Use when asked for a report. '.repeat(3);
const body = `Greet $0.\n${'One of the steps of an ordinary skill, about as long as most are.\n'.repeat(100)}`;

async function machineWith(skills: number, bridge: boolean) {
  const machine = createMachine();
  for (let index = 0; index < skills; index++) {
    const name = `skill-${index}`;
    machine.project.write({
      [`.agents/skills/${name}/SKILL.md`]: skillText(name, { description: description.trim(), body }),
    });
  }
  if (bridge && (await machine.project.run('bridge', 'on')).code !== 0) throw new Error('`bridge on` failed');
  return machine;
}

/** From starting the program until the model gets its first request. */
async function timeStart({ project }, bridge: boolean): Promise<number> {
  const start = performance.now();
  let ms = NaN;
  const { seen } = await runClaude(project, 'hello', {
    steps: [() => ((ms = performance.now() - start), { text: 'done' })],
  });
  if (seen.includes('- skill-0') !== bridge) throw new Error('the list of skills is not what it should be');
  return ms;
}

printHardware();
const rows = [];
for (const skills of [10, 1000]) {
  const [plain, bridged] = [await machineWith(skills, false), await machineWith(skills, true)];
  const samples = [];
  for (let round = 0; round <= rounds; round++) {
    // Another skill each time, among those that the model is told of.
    const name = `skill-${skills > 10 ? 100 + ((round * 37) % 100) : round % 10}`;
    const edited = skillText(name, { description: `${description}Round ${round}.`, body });
    bridged.project.write({ [`.agents/skills/${name}/SKILL.md`]: edited });
    samples.push([await timeStart(plain, false), await timeStart(bridged, true), await timeStart(bridged, true)]);
  }
  const of = (measure) => median(samples.slice(1).map(measure));
  rows.push([skills, of(([off]) => off), of(([off, , kept]) => kept - off), of(([off, changed]) => changed - off)]);
  for (const machine of [plain, bridged]) machine.dispose();
}
printTable([['skills', 'start without (ms)', 'added by the bridge', 'added, first start after a change'], ...rows]);

const machine = await machineWith(10, true);
let worked = 0;
for (let trial = 0; trial < trials; trial++) {
  const { code, requests, events, seen } = await runClaude(machine.project, `/skill-3 guest${trial}`);
  const results = events.filter(({ type }) => type === 'result');
  if (code === 0 && requests.length === 1 && results.length === 1 && seen.includes(`Greet guest${trial}.`)) worked++;
}
machine.dispose();
console.log(`A slash command made exactly one turn with the skill's text in ${worked} of ${trials} headless runs.`);
if (worked < trials) process.exitCode = 1;
