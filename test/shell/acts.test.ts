import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { actEntry } from '../../src/programs/acts.ts';
import { cloneRunBy } from '../../src/programs/clones.ts';
import { effectsOf, effectsOfInvocation } from '../../src/programs/effects.ts';
import { readShell } from '../../src/programs/shell/read-shell.ts';
import { families } from '../../src/programs/table.ts';
import { acting, contacting, ordinary } from './lines.ts';

const effectsIn = (line) => readShell(line).commands.map((command) => effectsOf(command));
const actsIn = (line) => [...new Set(effectsIn(line).flatMap(({ acts }) => acts.map(actEntry)))];
const hostsIn = (line) => effectsIn(line).flatMap(({ hosts }) => hosts);
const byLine = (lines, read) => Object.fromEntries(lines.map((line) => [line, read(line).join(' + ')]));

test('a command is named by its kind, program and subcommand', () => {
  expect(byLine(Object.keys(acting), actsIn)).toEqual(acting);
});

test('daily work, queries and dry runs have no act and contact no other host', () => {
  const remote = (line) => hostsIn(line).filter((host) => !/^(localhost|127\.0\.0\.1|0\.0\.0\.0)$/.test(host));
  expect(
    ordinary
      .filter((line) => actsIn(line).length + remote(line).length > 0)
      .map((line) => [line, ...actsIn(line), ...remote(line)]),
  ).toEqual([]);
});

test('a host is seen in every form', () => {
  expect(byLine(Object.keys(contacting), hostsIn)).toEqual(contacting);
});

test.each([
  ['npx -y @scope/tool@2 build', '@scope/tool'],
  ['npx -p typescript tsc -p .', 'typescript'],
  ['uvx --from "httpie==3" http', 'httpie'],
  ['go run code.invalid/a/b@latest', 'code.invalid/a/b'],
  ['npx "$TOOL"', '*'],
])('%s reports its package', (line, name) => {
  expect(effectsIn(line)[0].acts[0].package).toBe(name);
});

describe('a cloned project', () => {
  const runIn = (line) => {
    const { commands } = readShell(`git clone --depth 1 https://forge.invalid/a/tool.git && ${line}`);
    const clones = [effectsOf(commands[0]).clones];
    return commands.flatMap((command) => cloneRunBy(clones, effectsOf(command), command.folder)).map(actEntry);
  };

  test.each(['cd tool && make', 'bash tool/install.sh', 'pip install -e ./tool', 'cd tool; npm ci'])(
    'is run by %s',
    (line) => {
      expect(runIn(line)).toEqual(['run-package:git clone forge.invalid/a/tool']);
    },
  );

  test.each(['cat tool/README.md', 'cd tool && git log', 'make'])('is not run by %s', (line) => {
    expect(runIn(line)).toEqual([]);
  });
});

test('any arguments to any program give effects', () => {
  const names = families.flatMap((family) => Object.keys(family).flatMap((key) => key.split(' ')));
  const words = Object.keys(acting).flatMap((line) => line.split(' '));
  const word = fc.oneof(fc.constantFrom(...words, '', '--', '-', '\ue000', 'constructor'), fc.string());
  fc.assert(
    fc.property(fc.constantFrom(...names, 'unknown', './x.sh'), fc.array(word, { maxLength: 6 }), (name, args) => {
      const { acts, reads, writes, hosts } = effectsOfInvocation({ argv: [name, ...args] });
      for (const text of [...acts.map(actEntry), ...reads, ...writes, ...hosts]) expect(text).toBeTypeOf('string');
    }),
    { numRuns: 3000 },
  );
});
