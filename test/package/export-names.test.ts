import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.ts';

const exported = /^export (?:(?:async|abstract|declare) )*(?:function\*?|const|let|class|interface|type) ([\w$]+)/gm;

/** The library offers operations under their own names, and the command's loader looks for `command` in each file. */
const repeatsByDesign = (file, name) => file === 'index.ts' || (name === 'command' && file.startsWith('cli/commands/'));

test('no two files of src/ export the same name', () => {
  const homes = new Map();
  const files = readdirSync(packagePath('src'), { recursive: true }).filter((file) => file.endsWith('.ts'));
  for (const file of files.map((path) => path.replaceAll('\\', '/')))
    for (const [, name] of readFileSync(packagePath('src', file), 'utf8').matchAll(exported))
      if (!repeatsByDesign(file, name)) homes.set(name, new Set(homes.get(name)).add(file));
  expect(homes.get('parseSource')).toEqual(new Set(['sources/kinds/registry.ts']));
  expect([...homes].filter(([, found]) => found.size > 1)).toEqual([]);
});
