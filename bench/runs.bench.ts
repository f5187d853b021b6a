// `runs list`, `show` and `logs`, by how many runs the machine has. Each has a report of 4 KB and a patch of 40 KB.
import { cpSync, mkdirSync } from 'node:fs';
import { readRecord, writeRecord } from '../src/run/record.ts';
import { runFiles } from '../src/run/store.ts';
import { createContext } from '../src/settings/context.ts';
import { claudeEnvironment } from '../test/support/agents.ts';
import { link, skillText } from '../test/support/files.ts';
import { cloneFromGitHub } from '../test/support/github.ts';
import { createMachine } from '../test/support/machine.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { programs } from '../test/support/programs.ts';
import { median, peakMemory, printHardware, printTable, timeProgram } from './measure.ts';

const machine = createMachine();
const model = await startModelServer([]);
const context = createContext({ env: machine.env });

try {
  const { clone } = cloneFromGitHub(machine, 'acme/shop', { '.agents/skills/notes/SKILL.md': skillText('notes') });
  machine.folder('bin', { claude: link(programs.claude) });
  const { id } = (await clone.runWith({ env: claudeEnvironment(model.url) }, 'run', 'notes', '--json')).json();
  const first = runFiles(context, id);
  const record = { ...readRecord(first), report: 'All is well.\n'.repeat(315), patch: '+a new line\n'.repeat(3400) };

  const command = (...words: string[]) => [process.execPath, programs.skillmoat, 'runs', ...words];
  const options = { cwd: clone.path, env: machine.env };
  const time = (...words: string[]) => median([1, 2, 3].map(() => timeProgram(command(...words), options).ms));
  const rows = [];
  let made = 1;
  for (const count of [100, 1000, 10_000]) {
    for (; made < count; made++) {
      const files = runFiles(context, `copy-${made}`);
      mkdirSync(files.folder);
      writeRecord(files, { ...record, id: files.id });
      cpSync(first.log, files.log);
    }
    const memory = peakMemory(command('list'), options);
    rows.push([count, time('list'), memory, time('list', '--json'), time('show', id), time('logs', id)]);
  }
  printHardware();
  printTable([['runs', 'list, ms', 'list, MB', 'list --json, ms', 'show, ms', 'logs, ms'], ...rows]);
} finally {
  model.close();
  machine.dispose();
}
