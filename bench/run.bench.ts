// What a run adds to the agent's own time, and whether memory grows with the agent's output.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { unless } from '../src/error.ts';
import { claudeEnvironment, codexEnvironment } from '../test/support/agents.ts';
import { executable, link, skillText } from '../test/support/files.ts';
import { cloneFromGitHub } from '../test/support/github.ts';
import { createMachine } from '../test/support/machine.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { programs } from '../test/support/programs.ts';
import { median, printHardware, printTable } from './measure.ts';

const rounds = Number(process.argv[2] ?? 11);
const machine = createMachine();
const model = await startModelServer([]);
const skill = skillText('notes');
const { clone: project } = cloneFromGitHub(machine, 'acme/shop', {
  ...Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`src/${index % 10}/${index}.txt`, `${index}\n`])),
  '.agents/skills/notes/SKILL.md': skill,
  '.claude/skills/notes': link('../../.agents/skills/notes'),
});
machine.folder('bin', { claude: link(programs.claude), codex: link(programs.codex) });
Object.assign(machine.env, claudeEnvironment(model.url), codexEnvironment(machine, model.url));

async function timed([program, ...args]: string[]): Promise<number> {
  const start = performance.now();
  const { code, stdout, stderr } = await project.start(program, args).done;
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}\n${stderr}${stdout}`);
  return performance.now() - start;
}

async function overhead(runtime: string, alone: string[], label = runtime) {
  const through = [process.execPath, programs.skillmoat, 'run', 'notes', '--profile', runtime, '--json'];
  const times = { alone: [], through: [] };
  await timed(through);
  for (let round = 0; round < rounds; round++) {
    times.alone.push(await timed(alone));
    times.through.push(await timed(through));
  }
  return [label, median(times.alone), median(times.through), median(times.through) - median(times.alone)];
}

/** Replays events of text, tool calls and tool results after the real agent has started, so that the guard reports. */
async function memory(megabytes: number) {
  const message = (block) =>
    JSON.stringify({ type: 'assistant', message: { id: 'm', model: 'opus', content: [block] } });
  const turn = [
    message({ type: 'text', text: 'Reading the next file. '.repeat(40) }),
    message({ type: 'tool_use', id: 't', name: 'Read', input: { file_path: 'src/0/0.txt' } }),
    JSON.stringify({ type: 'user', message: { content: [{ type: 'tool_result', content: 'x'.repeat(3000) }] } }),
    '',
  ].join('\n');
  const [events, own] = [machine.home.join('events'), machine.home.join('own')];
  writeFileSync(events, turn.repeat((megabytes * 2 ** 20) / turn.length));
  machine.home.write({
    replay: executable(`#!/bin/sh\nclaude "$@" > ${own}\nsed '$d' ${own}\ncat ${events}\ntail -n 1 ${own}\n`),
    '.config/skillmoat/settings.json': '{"runs":{"profiles":{"replay":{"runtime":"claude-code","binary":"~/replay"}}}}',
  });

  const start = performance.now();
  const { id } = (await project.run('run', 'notes', '--profile', 'replay', '--detach', '--json')).json();
  const folder = machine.home.folder(`.local/state/skillmoat/runs/${id}`);
  const follower = project.start(process.execPath, [programs.skillmoat, 'runs', 'logs', id, '--follow']);
  const pids = [parseInt(folder.readJson('progress.json').supervisor), follower.child.pid];
  const peaks = [0, 0];
  while (follower.child.exitCode === null) {
    pids.forEach((pid, index) => (peaks[index] = Math.max(peaks[index], peakOf(pid))));
    await sleep(10);
  }
  const { status, reason } = folder.readJson('record.json');
  if (status !== 'succeeded') throw new Error(`the run ended ${status}: ${reason}`);
  return [`${megabytes} MB`, ...peaks, performance.now() - start];
}

function peakOf(pid: number): number {
  const status = unless(['ENOENT', 'ESRCH'], () => readFileSync(`/proc/${pid}/status`, 'utf8'));
  return Number(/VmHWM:\s*(\d+)/.exec(status ?? '')?.[1] ?? 0) / 1024;
}

try {
  printHardware();
  const agents = {
    'claude-code': [programs.claude, '-p', '/notes', '--output-format', 'stream-json', '--verbose'],
    codex: [programs.codex, 'exec', '--json', '$notes'],
  };
  const times = [['agent', 'alone, ms', 'in a run, ms', 'overhead, ms']] as unknown[][];
  for (const state of ['off', 'on']) {
    await timed([process.execPath, programs.skillmoat, 'guard', state, ...(state === 'on' ? ['--trust'] : [])]);
    for (const [runtime, alone] of Object.entries(agents))
      times.push(await overhead(runtime, alone, `${runtime}, guard ${state}`));
  }
  printTable(times);
  if (process.platform === 'linux') {
    const rows = [['events', 'supervisor, MB', 'follower, MB', 'time, ms']];
    for (const megabytes of [1, 10, 100, 400]) rows.push((await memory(megabytes)) as string[]);
    printTable(rows);
  }
} finally {
  model.close();
  machine.dispose();
}
