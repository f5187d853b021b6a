import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandTable } from '../../src/cli/command-table.ts';
import { parseArguments } from '../../src/cli/parse-arguments.ts';
import { packagePath } from '../../src/package.ts';
import { pages, textOf } from './pages.ts';

const anchorsOf = (page) =>
  Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('the README links every page', () => {
  const readme = textOf('README.md');
  expect(pages.filter((page) => page !== 'README.md' && !readme.includes(`](${page})`))).toEqual([]);
});

describe.each(pages)('%s', (page) => {
  const prose = textOf(page).replace(/^ *```[^]*?```$/gm, '');

  it('links only to files and headings that exist', () => {
    const links = Array.from(prose.replace(/`[^`]*`/g, '').matchAll(/\]\((?!https?:)([^)]+)/g), ([, link]) => link);
    const isDead = (link) => {
      const [path, anchor] = link.split('#');
      const target = path ? posix.join(posix.dirname(page), path) : page;
      return !existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor));
    };
    expect(links.filter(isDead)).toEqual([]);
  });

  it('names only commands and flags that exist', async () => {
    for (const [, line] of prose.matchAll(/`skillmoat ([a-z][^`>|]*)/g)) {
      const [word, ...rest] = line.match(/"[^"]*"|'[^']*'|\S+/g);
      const entry = commandTable.find(({ name, aliases }) => name === word || aliases.includes(word));
      expect(entry, line).toBeDefined();
      const { command } = await import(`../../src/cli/commands/${entry.name}.ts`);
      const chosen = command.subcommands
        ? command.subcommands[rest[0] in command.subcommands ? rest.shift() : command.fallback]
        : command;
      // Prose may name a command without its arguments.
      if (rest.length > 0) expect(() => parseArguments(word, chosen, rest), line).not.toThrow();
    }
  });
});
