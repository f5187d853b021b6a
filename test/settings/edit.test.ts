import { chmodSync, lstatSync, readFileSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { editJson } from '../../src/settings/edit-json.ts';
import { editToml, parseToml } from '../../src/settings/edit-toml.ts';
import { link } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

function setUp(edit) {
  const { home, env } = scratch();
  const context = createContext({ env });
  const change = (action) => edit(context, home.join('file'), action);
  const edited = async (text, action) => {
    home.write({ file: text });
    await change(action);
    return home.read('file');
  };
  return { home, change, edited };
}

describe('editJson', () => {
  test('adding a key and taking it out again restores every byte', async () => {
    const { edited } = setUp(editJson);
    const original = '\ufeff{\r\n\t// why\r\n\t"big": 12345678901234567890,\r\n\t"a": [1,2] // kept\r\n}\r\n';
    const added = await edited(original, (settings) => (settings.b = { c: 'off' }));
    expect(added).toBe(original.replace('[1,2] // kept', '[1,2], // kept\r\n\t"b": {\r\n\t\t"c": "off"\r\n\t}'));
    expect(await edited(added, (settings) => delete settings.b)).toBe(original);
  });

  test('keeps the comments around a removed item', async () => {
    const { edited } = setUp(editJson);
    const text = '{ "list": [\n  1, // one\n  2,\n  // three\n  3,\n] }';
    expect(await edited(text, (settings) => settings.list.splice(1, 1))).toBe(text.replace('  2,\n', ''));
  });

  test('removes a key that is given twice', async () => {
    const { edited } = setUp(editJson);
    expect(await edited('{"a":1,"b":2,"a":3}', (settings) => delete settings.a)).toBe('{"b":2}');
  });

  test('writes through a link, even to a missing file, and keeps permissions', async () => {
    skipWithout('fileModes');
    const { home, change } = setUp(editJson);
    home.write({ file: link('dotfiles.json') });
    await change((settings) => (settings.a = 1));
    chmodSync(home.join('dotfiles.json'), 0o600);
    await change((settings) => (settings.a = 2));
    expect(lstatSync(home.join('file')).isSymbolicLink()).toBe(true);
    expect(home.read('dotfiles.json')).toBe('{\n  "a": 2\n}\n');
    expect(statSync(home.join('file')).mode & 0o777).toBe(0o600);
  });

  test('edits at the same moment all take effect', async () => {
    const { home, change } = setUp(editJson);
    await Promise.all('abcdef'.split('').map((key) => change((settings) => (settings[key] = 1))));
    expect(Object.keys(home.readJson('file')).sort().join('')).toBe('abcdef');
  });

  test('turns any settings into any others', async () => {
    const { edited } = setUp(editJson);
    const key = fc.constantFrom('a', 'b', 'c "d"');
    const { object } = fc.letrec((tie) => ({
      object: fc.dictionary(key, tie('value')),
      value: fc.oneof({ maxDepth: 3 }, fc.nat(2), key, tie('object'), fc.array(tie('value'), { maxLength: 4 })),
    }));
    await fc.assert(
      fc.asyncProperty(object, object, fc.constantFrom(0, 2), async (before, after, indent) => {
        const text = JSON.stringify(before, null, indent).replaceAll('\n', ' // note\n');
        const result = await edited(text, (settings) => {
          for (const name of Object.keys(settings)) delete settings[name];
          Object.assign(settings, after);
        });
        expect(JSON.parse(result.replaceAll('// note', ''))).toEqual(after);
      }),
    );
  });
});

describe('editToml', () => {
  const entry = (name) => ({ name, enabled: false });

  test.each([
    '',
    '# mine\nmodel = "m" # pinned\n\n[tui]\n# dark\ntheme = "x"\n',
    '\ufeffmodel = "m"\r\n\r\n[tui]\r\ntheme = "x"\r\n',
  ])('adds tables after %j and takes them out again', async (original) => {
    const { edited } = setUp(editToml);
    const one = await edited(original, (settings) => (settings.skills = { config: [entry('a')] }));
    const two = await edited(one, (settings) => settings.skills.config.push(entry('b')));
    expect(two.startsWith(original)).toBe(true);
    expect(two.match(/\[\[skills\.config\]\]/g)).toHaveLength(2);
    expect(two.includes('\r\n')).toBe(original.includes('\r\n'));
    expect(parseToml('', two.replace('\ufeff', '')).skills).toEqual({ config: [entry('a'), entry('b')] });
    expect((await edited(two, (settings) => delete settings.skills)).trimEnd()).toBe(original.trimEnd());
  });

  test('keeps the comments around a removed table, and what only looks like a table', async () => {
    const { edited } = setUp(editToml);
    const table = '[[skills.config]]\nname = "b"\nenabled = false\n';
    const text = `note = """\n${table}"""\n[[skills.config]]\nname = "a"\n# about b\n${table}# about tui\n[tui]\nx = 1 # one\n`;
    expect(await edited(text, (settings) => settings.skills.config.pop())).toBe(text.replace(`b\n${table}`, 'b\n'));
    expect(await edited(text, (settings) => (settings.tui.x = 2))).toBe(text.replace('x = 1', 'x = 2'));
  });

  test('adds to a list that is written inline', async () => {
    const { edited } = setUp(editToml);
    const text = await edited('skills = { config = [{ name = "a" }] } # mine\n', (settings) =>
      settings.skills.config.push(entry('b')),
    );
    expect(parseToml('', text).skills).toEqual({ config: [{ name: 'a' }, entry('b')] });
    expect(text).toContain('# mine');
  });
});

test.each([
  [editJson, '{\n"a": }', /file:2 is not valid JSON/],
  [editJson, '[]', /must hold a JSON object/],
  [editToml, 'a = 1\nb = = 2\n', /file:2 is not valid TOML/],
  [editToml, Buffer.from('# caf\xe9\n', 'latin1'), /not UTF-8/],
])('a broken file is an error and stays: %#', async (edit, content, message) => {
  const { home, edited } = setUp(edit);
  await expect(edited(content, (settings) => (settings.z = 1))).rejects.toThrow(message);
  expect(readFileSync(home.join('file'))).toEqual(Buffer.from(content));
});

test.each([editJson, editToml])(
  'a file goes with the edit that empties it only if an edit made it: %#',
  async (edit) => {
    const { home, change, edited } = setUp(edit);
    const [add, remove] = [(settings) => (settings.z = 1), (settings) => delete settings.z];
    await change(add);
    await change(remove);
    expect(home.has('file')).toBe(false);
    await edited('', add);
    await change(remove);
    expect(home.has('file')).toBe(true);
  },
);
