import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { packagePath } from '../../src/package.ts';

export const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(packagePath('docs'), { recursive: true }).map((path) => `docs/${path}`.replaceAll(sep, '/')),
].filter((path) => path.endsWith('.md'));

export const textOf = (page) => readFileSync(packagePath(page), 'utf8');

/** The code of each fenced block on a page, without the indentation of a list around it. */
export const blocksOf = (page) =>
  Array.from(textOf(page).matchAll(/^( *)```\w*\n([^]*?)^\1```$/gm), ([, indent, code]) =>
    code.replace(new RegExp(`^${indent}`, 'gm'), ''),
  );
