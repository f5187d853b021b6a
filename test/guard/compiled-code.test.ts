import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/files/hash.ts';
import { answer } from '../../src/guard/hook/main.ts';
import { quickSha256 } from '../../src/guard/hook/quick-hash.ts';
import { rehearse } from '../../src/guard/setup/rehearsal.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { workshop } from './guarded.ts';

const guardFolder = '.local/share/skillmoat/guard';

/** Prints the chunks among its arguments whose saved bytecode this Node cannot use. */
const unusable = `for (const path of process.argv.slice(1)) {
  const source = '(function (exports, require, module, __filename, __dirname) {' + fs.readFileSync(path) + '\\n})';
  const cachedData = fs.existsSync(path + '.bytecode') ? fs.readFileSync(path + '.bytecode') : undefined;
  if (new vm.Script(source, { cachedData }).cachedDataRejected !== false) console.log(path);
}`;

test('the hook decides the same when its bytecode is lost, cut or foreign, and `guard on` saves it again', async () => {
  const { project, home, handWrite } = workshop();
  handWrite('notes');
  await succeeds(project.run('guard', 'on'));
  const copies = home.join(guardFolder, 'copies');
  const dist = join(copies, readdirSync(copies)[0], 'dist');
  const chunks = readdirSync(dist).flatMap((name) =>
    /^(hook-.*|activation)\.cjs$/.test(name) ? join(dist, name) : [],
  );
  const withoutBytecode = async () => (await succeeds(project.start('node', ['-e', unusable, ...chunks]).done)).stdout;
  const send = async (event) => {
    const input = JSON.stringify({ session_id: 'one', prompt_id: 'turn', cwd: project.path, ...event });
    return (await succeeds(project.start(home.join(guardFolder, 'skillmoat-hook'), ['claude-code'], { input }).done))
      .stdout;
  };
  const publish = () =>
    send({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm publish' } });
  expect(await withoutBytecode()).toBe('');
  await send({ hook_event_name: 'UserPromptExpansion', command_name: 'notes' });
  const question = await publish();
  expect(question).toContain('"ask"');

  const bytecodeOf = (part) => `${chunks.find((path) => path.includes(`hook-${part}`))}.bytecode`;
  rmSync(bytecodeOf('main'));
  writeFileSync(bytecodeOf('handlers'), readFileSync(bytecodeOf('handlers')).subarray(0, 1000));
  // The second word of the header is V8's version.
  writeFileSync(bytecodeOf('shell'), readFileSync(bytecodeOf('shell')).fill(1, 4, 8));
  expect((await withoutBytecode()).trim().split('\n')).toHaveLength(3);
  expect(await publish()).toBe(question);

  await succeeds(project.run('guard', 'on'));
  expect(await withoutBytecode()).toBe('');
});

test('the sample conversation gets as far as questions about an active skill', async () => {
  const results = [];
  await rehearse(scratch().home.path, async (...event) => {
    results.push(await answer(...event));
    return results.at(-1);
  });
  expect(results.flatMap(({ failure }) => failure ?? [])).toEqual([]);
  expect(JSON.stringify(results)).toMatch(/sample would run its script.*sample would read/);
});

test.each(['', 'déjà \ud800', 'x'.repeat(8192), 'x'.repeat(8193)])('the quick hash is SHA-256 (%#)', async (text) => {
  expect([await quickSha256(text), await quickSha256(Buffer.from(text))]).toEqual([sha256(text), sha256(text)]);
});
