import { expect, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package.ts';
import { eventually } from '../run/workshop.ts';
import { executable, link } from '../support/files.ts';
import type { Folder, Machine } from '../support/machine.ts';
import { programs } from '../support/programs.ts';
import { exits } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { blocksOf } from './pages.ts';

/** Commits, digests and sizes: those of a test's stand-in differ from those of the public skill on the page. */
const idOrSize = /\b[0-9a-f]{7,12}\b|[\d.]+ K?B\b/g;
const withoutIds = (text) => text.replace(idOrSize, '#');

/** Someone who reads a page. Each method takes some words of a block, and means the first unused block that has them. */
export function openPage(page) {
  const unused = blocksOf(page);
  const placeholders = {};

  function take(words) {
    const index = unused.findIndex((code) => code.includes(words));
    expect(index, `${page} has no unused block with "${words}"`).not.toBe(-1);
    const [code] = unused.splice(index, 1);
    return Object.keys(placeholders).reduce((text, key) => text.replaceAll(key, () => placeholders[key]), code);
  }

  return {
    unused,
    take,
    /** Holds a block of output against what a command printed. A line of `…` stands for any lines. */
    shows(words, { stdout, stderr }) {
      const printed = withoutIds(`\n${stdout}${stderr}`);
      let from = 0;
      for (const lines of withoutIds(take(words)).split(/^ *…\n/m)) {
        expect(printed.slice(from)).toContain(`\n${lines}`);
        from = printed.indexOf(`\n${lines}`, from) + lines.length;
      }
    },
    /** From here on, the reader types these in place of the page's made-up addresses and ids. */
    fill: (values) => void Object.assign(placeholders, values),

    /** Puts the command on the machine's PATH, and gives a shell in `folder`. */
    at(machine: Machine, folder: Folder = machine.project) {
      machine.folder('bin', { skillmoat: link(programs.skillmoat) });
      machine.env['npm_config_offline'] = 'true';
      return {
        /** Runs a block without a terminal. It stops at the first command that fails. */
        run: (words, { code = 0, env = {} } = {}) =>
          exits(code, folder.start('sh', ['-exc', take(words)], { env }).done),
        /** The same, with both streams in the order in which a terminal shows them. */
        watch: (words, code = 0) => exits(code, folder.start('sh', ['-ec', `exec 2>&1\n${take(words)}`]).done),
        terminal: (words, env = {}) => openTerminal(machine, folder, [take(words)], { env, program: ['sh', '-ec'] }),
        /** Starts a block of one command that goes on until the test ends, and waits for it to print `ready`. */
        async start(words, ready: RegExp) {
          const { child, output, done } = folder.start('sh', ['-c', `exec ${take(words)}`]);
          onTestFinished(() => (child.kill(), done.then(() => {})));
          await eventually(() => output.stdout + output.stderr).toMatch(ready);
          return ready.exec(output.stdout + output.stderr);
        },
        /** Runs a TypeScript block, after checking its types. */
        async runCode(words) {
          machine.folder('node_modules', {
            skillmoat: link(packagePath()),
            '@types': link(packagePath('node_modules/@types')),
          });
          const example = machine.folder('example', { 'example.mts': take(words) });
          const flags = ['--strict', '--module', 'nodenext', '--types', 'node', '--skipLibCheck'];
          await exits(0, example.start(packagePath('node_modules/.bin/tsc'), [...flags, 'example.mts']).done);
          return exits(0, folder.start(process.execPath, [example.join('example.mjs')]).done);
        },
      };
    },
  };
}

export type Page = ReturnType<typeof openPage>;

/** Waits for each question on a terminal, and presses its key. */
export async function answer(screen, ...questions) {
  for (const [question, key] of questions) {
    await screen.shows(question);
    screen.press(key);
  }
}

/** Lets `npx` find both tools in a project. */
export function addDevDependencies(project: Folder) {
  project.write({
    'package.json': '{}',
    'node_modules/.bin/skillmoat': link(programs.skillmoat),
    'node_modules/.bin/skills': executable(`#!/bin/sh\nexec "${programs.node24}" "${programs.peer}" "$@"\n`),
  });
}

export const settingsPath = '.config/skillmoat/settings.json';
