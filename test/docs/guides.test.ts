import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandTable } from '../../src/cli/command-table.ts';
import { parseArguments } from '../../src/cli/parse-arguments.ts';
import { packagePath } from '../../src/package.ts';
import { both, withAcme } from '../support/acme.ts';
import { executable } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(packagePath('docs'), { recursive: true }).map((path) => `docs/${path}`),
].filter((path) => path.endsWith('.md'));
const textOf = (page) => readFileSync(packagePath(page), 'utf8');
const shellOf = (page) =>
  Array.from(textOf(page).matchAll(/^ *```(?:sh|bash|console)\n([^]*?)^ *```/gm), ([, code]) => code).join('');

describe.each(pages)('%s', (page) => {
  it('links only to files that exist', () => {
    const links = Array.from(
      textOf(page)
        .replace(/`[^`]*`/g, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
      ([, path]) => path,
    );
    expect(links.filter((path) => !existsSync(join(dirname(packagePath(page)), path)))).toEqual([]);
  });

  it('shows only commands and flags that exist', async () => {
    for (const [, line] of shellOf(page)
      .replaceAll('\\\n', ' ')
      .matchAll(/^(?:\$ | *)(?:\w+=\S+ )*skillmoat (.*)$/gm)) {
      const all = line.match(/"[^"]*"|'[^']*'|\S+/g);
      const end = all.findIndex((word) => /^[#>|&]/.test(word));
      const [word, ...rest] = end < 0 ? all : all.slice(0, end);
      const entry = commandTable.find(({ name, aliases }) => name === word || aliases.includes(word));
      expect(entry, line).toBeDefined();
      const { command } = await import(`../../src/cli/commands/${entry.name}.ts`);
      const chosen = command.subcommands
        ? command.subcommands[rest[0] in command.subcommands ? rest.shift() : command.fallback]
        : command;
      expect(() => parseArguments(word, chosen, rest), line).not.toThrow();
    }
  });
});

describe('following a guide', () => {
  const follow = ({ machine, project }, page) => {
    machine.folder('bin', { skillmoat: executable(`#!/bin/sh\nexec node "${programs.skillmoat}" "$@"\n`) });
    return succeeds(project.start('sh', ['-exc', shellOf(page)]).done);
  };

  it('installs, restores, checks, updates and removes', async () => {
    expect((await follow(withAcme(), 'docs/guides/install.md')).stdout).toMatch(
      /installed +pdf[^]*up to date[^]*removed +pdf/,
    );
  });

  it('moves from npx skills', async () => {
    const made = withAcme();
    await succeeds(made.project.peer('add', 'acme/skills', ...both, '-y'));
    expect((await follow(made, 'docs/guides/from-npx-skills.md')).stdout).toContain('2 skills checked: as locked');
  });

  it('gates CI', async () => {
    const made = withAcme();
    await succeeds(made.project.run('add', 'acme/skills', '-y'));
    made.project.write({ '.agents': null });
    await follow(made, 'docs/guides/ci.md');
    expect(made.project.readJson('skills.sarif').version).toBe('2.1.0');
  });
});
