import { expect, it, onTestFinished } from 'vitest';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { startTeam } from '../support/server.ts';

/** libsql picks its binary by the processor, and has none for this one. */
function onAnotherProcessor({ home }) {
  home.write({
    'arch.cjs':
      "Object.defineProperty(require('node:os'), 'arch', { value: () => 'arm' }); Object.defineProperty(process, 'arch', { value: 'arm' });",
  });
  return { NODE_OPTIONS: `--require ${JSON.stringify(home.join('arch.cjs'))}` };
}

it("serves on Node's own SQLite where libsql has no binary", async () => {
  const machine = scratch();
  const team = await startTeam(machine, { node: programs.node24, env: onAnotherProcessor(machine) });
  onTestFinished(() => team.stop().then(() => {}));
  await team.publish('invoices', { 'notes.md': 'From the server' });
  const run = (...words) => succeeds(machine.project.runWith({ env: team.admin.env }, ...words));
  expect((await run('find', 'invoice')).stdout).toContain('invoices');
  await run('add', 'team:invoices', '-a', 'codex', '-y');
  expect(machine.project.read('.agents/skills/invoices/notes.md')).toBe('From the server');
});

it.runIf(!process.getBuiltinModule('node:sqlite'))('says which Node it needs there', async () => {
  const machine = scratch();
  const { stderr } = await exits(
    1,
    machine.home.runWith({ env: onAnotherProcessor(machine) }, 'serve', '--data', 'data', '--port', '0'),
  );
  expect(stderr).toContain('Node.js 24');
});
