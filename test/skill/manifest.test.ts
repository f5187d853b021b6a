import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { describeProblem } from '../../src/agents/manifest-problems.ts';
import { renamed } from '../../src/install/plan/rewrite.ts';
import { createBundle, manifestBytes } from '../../src/skill/bundle.ts';
import { parseCodexMetadata } from '../../src/skill/manifest/codex-metadata.ts';
import { parseManifest } from '../../src/skill/manifest/manifest.ts';
import { plainValue } from '../../src/skill/manifest/plain-yaml.ts';
import { folderName } from '../../src/skill/names.ts';
import { assertSafePaths } from '../../src/skill/paths.ts';
import { byteOrder } from '../../src/text/order.ts';

const read = (lines) =>
  parseManifest(`---\nname: a\n${lines.startsWith('description') ? '' : 'description: d\n'}${lines}\n---\nBody\n`);
const problems = (manifest) => manifest.problems.map(({ code, line }) => `${code}:${line}`);

describe('SKILL.md as people write it', () => {
  it.each(['Use when: a release is due', '@acme helper', '`code` first', '*bold* first', '[draft] notes', '% of it'])(
    'reads the description %s as text',
    (text) => {
      const manifest = read(`description: ${text}`);
      expect([manifest.description, problems(manifest)]).toEqual([text, ['unquoted-text:3']]);
    },
  );

  it.each(['[file] [mode]', '[file]', '{a}', '1.10'])('reads the hint %s as text', (hint) =>
    expect(read(`argument-hint: ${hint}`).argumentHint).toBe(hint),
  );

  it("reads Cabinet's keys, and says what the agents make of a choice", () => {
    const manifest = read(
      'input-schema:\n  company: string\n  size: "small" | "large"\n  note?: string\noutput-schema:\n  path: string\nestimated-cost-usd: 0.20',
    );
    expect(manifest).toMatchObject({
      inputSchema: [
        { name: 'company', required: true },
        { name: 'size', choices: ['small', 'large'] },
        { name: 'note', required: false },
      ],
      outputSchema: [{ name: 'path' }],
      estimatedCostUsd: 0.2,
    });
    expect(problems(manifest)).toEqual(['invalid-yaml:6']);
    expect(describeProblem(manifest.problems[0])).toContain(
      'Claude Code drops all of the frontmatter and Codex rejects the skill',
    );
  });

  it('warns that YAML cuts a value at " #"', () => {
    const manifest = read('description: Fixes issue #12 quickly');
    expect([manifest.description, problems(manifest)]).toEqual(['Fixes issue', ['cut-by-comment:3']]);
  });

  it.each([
    ['\ufeff---\nname: a\ndescription: d\n---\nBody', ['byte-order-mark:1']],
    ['---\r\nname: a\r\ndescription: d\r\n---\r\nBody', []],
    ['--- \nname: a\ndescription: d \n --- \t\nBody', ['fence-spacing:1']],
    ['\n  ---\nname: a\ndescription: d\n---\nBody', ['text-before-frontmatter:1']],
    ['---\nname: b\nname: a\ndescription: d\n---\nBody', ['duplicate-key:3']],
  ])('reads %j as the clean file', (text, found) => {
    const manifest = parseManifest(Buffer.from(text));
    expect([manifest.name, manifest.description, manifest.body, problems(manifest)]).toEqual(['a', 'd', 'Body', found]);
  });

  it('reads whole block scalars, a rule inside one included', () => {
    expect(read('description: >-\n  one\n  two').description).toBe('one two');
    expect(read('description: |\n  one\n  ---\n  two').description).toBe('one\n---\ntwo');
    expect(read(`description: ${'字'.repeat(400)}`).problems).toEqual([]);
  });

  it.each([
    'Bash(git add:*) Read',
    'Bash(git add:*), Read',
    '\n  - Bash(git add:*)\n  - Read',
    '["Bash(git add:*)", Read]',
    '"Bash(git add:*)", "Read"',
  ])('reads the tools %j', (tools) => {
    expect(read(`allowed-tools: ${tools}`).allowedTools).toEqual(['Bash(git add:*)', 'Read']);
  });

  it('tells an empty tool list from none, and keeps the keys of one agent', () => {
    expect([read('allowed-tools: []').allowedTools, read('context: fork').allowedTools]).toEqual([[], undefined]);
    expect(read('context: fork\nhooks:\n  Stop: []\nbad: a: b').fields).toMatchObject({
      context: 'fork',
      hooks: { Stop: [] },
    });
  });

  it('names the cause for UTF-16, an unclosed block and an alias bomb', () => {
    expect(problems(parseManifest(Buffer.from('\ufeff---\nname: a\n---\n', 'utf16le')))).toEqual(['not-utf8:1']);
    expect(problems(parseManifest('---\nname: a\n'))).toEqual(['unclosed-frontmatter:1']);
    const levels = Array.from(
      { length: 12 },
      (_, index) => `k${index + 1}: &k${index + 1} [${`*k${index},`.repeat(9)}]`,
    );
    expect(read(['k0: &k0 [x]', ...levels].join('\n')).problems).not.toEqual([]);
  });

  it("reads Codex's agents/openai.yaml", () => {
    expect(
      parseCodexMetadata(
        'policy:\n  allow_implicit_invocation: false\ndependencies:\n  tools:\n    - { type: mcp, value: docs }\n',
      ),
    ).toMatchObject({ allowImplicitInvocation: false, tools: [{ value: 'docs' }] });
  });
});

describe('properties', () => {
  const yamlish = fc.string({
    unit: fc.constantFrom(...'ab1 :#"\'[]{}-|>&*!,\\\té'.split(''), '\n', '\n  ', 'true', 'null', '---'),
  });

  it('agrees with the YAML library on whatever it accepts', () => {
    const value = fc.oneof(yamlish, fc.string(), fc.array(yamlish), fc.boolean(), fc.integer());
    fc.assert(
      fc.property(
        fc.dictionary(fc.stringMatching(/^[a-z][a-z-]{0,6}$/), value, { minKeys: 1, noNullPrototype: true }),
        (fields) => {
          const text = stringify(fields);
          fc.pre(!/^\s*---\s*$/m.test(text));
          expect(parseManifest(`---\n${text}---\n`).fields).toEqual(parse(text));
        },
      ),
      { numRuns: 1000 },
    );
  });

  it('reads blocks, lists and mappings as they are typed, as the YAML library does', () => {
    const start = fc.constantFrom('', '', '- ', 'k: ', 'true: ', 'j:', '-', '# ', ' ');
    const rest = fc.constantFrom(
      'a b',
      'a ',
      'a: b',
      'a #b',
      "'c'",
      '"d"',
      'true',
      '1.2.3',
      '1.2',
      '',
      'é',
      '[e]',
      'f:',
    );
    const line = fc
      .tuple(fc.constantFrom('  ', '  ', '  ', '   ', ' ', ''), start, rest)
      .map((parts) => parts.join(''));
    const head = fc.constantFrom('', '', ' |', ' >', ' |-', ' >-', ' |+', ' a');
    fc.assert(
      fc.property(head, fc.array(line, { maxLength: 3 }), (style, lines) => {
        const source = [style, ...lines].join('\n');
        const value = plainValue(source);
        if (value !== undefined) expect({ key: value }).toEqual(parse(`key:${source}\n`, { uniqueKeys: false }));
      }),
      { numRuns: 20_000 },
    );
    expect(['\n  a: b', '\n  - a', ' >-\n  a\n  b', ' true'].map(plainValue)).toEqual([{ a: 'b' }, ['a'], 'a b', true]);
  });

  it('never throws, and never loses a clean name', () => {
    fc.assert(
      fc.property(yamlish, (text) => {
        fc.pre(!/^\s*---\s*$/m.test(text));
        expect(parseManifest(`---\nname: kept\nother: ${text}\n---\n`).name).toBe('kept');
      }),
      { numRuns: 2000 },
    );
  });

  it('renames without touching anything else', () => {
    const manifests = fc.tuple(
      fc.constantFrom('name: a\n', 'name: >-\n  a\n  b\n', '"name": "é"\n# note\n', ''),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\ufeff'),
      fc.constantFrom('b', '123', '翻译'),
    );
    fc.assert(
      fc.property(manifests, ([line, end, mark, name]) => {
        const bytes = Buffer.from(`${mark}---\n${line}description: é\n---\nname: body\n`.replaceAll('\n', end));
        const result = Buffer.from(
          manifestBytes(renamed(createBundle([{ path: 'SKILL.md', bytes, executable: false }]), name)),
        );
        expect(parseManifest(result)).toMatchObject({ name, description: 'é', body: 'name: body\n' });
        expect(result.toString().startsWith(`${mark}---${end}`)).toBe(true);
      }),
    );
  });

  it('gives any name a folder that is safe and stable', () => {
    fc.assert(
      fc.property(
        fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.string({ unit: 'grapheme', minLength: 200 })),
        (name) => {
          assertSafePaths([folderName(name)]);
          expect(folderName(name)).toMatch(/^[^./\\][^/\\]*$/);
        },
      ),
    );
  });

  it('orders paths as their UTF-8 bytes', () => {
    const text = fc.string({ unit: fc.constantFrom('a', '/', 'é', '\uffee', '😀', '😁') });
    fc.assert(
      fc.property(text, text, (a, b) => Math.sign(byteOrder(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b))),
    );
  });
});
