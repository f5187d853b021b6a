import { expect, it } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

const tools = {
  'skills/pdf/SKILL.md': skillText('pdf', {
    body: 'Call `mcp__papers__search`, then:\n\n```sh\nno-such-tool in.pdf\ngit status\npython3 scripts/fill.py\n```\n',
  }),
  'skills/pdf/scripts/fill.py':
    'import os\nimport forms\nfrom no_such_module import Reader\nos.environ["PAPERS_API_KEY"]\n',
  'skills/pdf/scripts/forms.py': 'x = 1\n',
  'skills/pdf/scripts/serve.py': 'import subprocess, sys\nsubprocess.run(sys.argv[1:])\n',
  'skills/pdf/package.json': '{"dependencies":{"no-such-package":"1"}}',
};

it('lists what a skill needs on the machine, what is missing and how to get it, and installs none of it', async () => {
  const { project } = withAcme(tools);
  const missing = async () => {
    const [{ prerequisites }] = (await project.run('inspect', 'acme/skills', '-s', 'pdf', '--json')).json();
    return prerequisites
      .filter((each) => each.missing && each.name !== 'python3')
      .map(({ kind, name }) => `${kind} ${name}`);
  };
  const all = [
    'program no-such-tool',
    'variable PAPERS_API_KEY',
    'python no_such_module',
    'npm no-such-package',
    'mcp papers',
  ];
  expect(await missing()).toEqual(all);
  const { stderr } = await succeeds(project.run('add', 'acme/skills', '-s', 'pdf', '-a', 'codex', '-y'));
  const commands = ['python3 -m pip install no_such_module', 'npm install --prefix .agents/skills/pdf'];
  for (const text of ['missing here: no-such-tool', ...commands]) expect(stderr).toContain(text);
  const problem = async () =>
    (await project.run('doctor', '--json')).json().problems.find(({ code }) => code === 'missing-prerequisite');
  expect((await problem()).fix).toContain(commands.join('; '));

  project.write({
    '.mcp.json': '{"mcpServers":{"papers":{}}}',
    '.agents/skills/pdf/node_modules/no-such-package/index.js': '',
    '.agents/skills/pdf/.venv/pyvenv.cfg': '',
    '.agents/skills/pdf/.venv/lib/python3.12/site-packages/no_such_module.py': '',
  });
  expect(await missing()).toEqual(all.slice(0, 2));
  expect((await problem()).message).not.toContain('no_such_module');
});

it("takes a skill's own packages for no edit, unless git tracks them or it ships them", async () => {
  const { project, acme, statuses } = withAcme({
    ...tools,
    'skills/notes/package.json': '{}',
    'skills/notes/node_modules/a.js': '1;\n',
  });
  await succeeds(project.run('add', 'acme/skills', '-y'));
  const installed = {
    'node_modules/a/index.js': '1;\n',
    'package-lock.json': '{}',
    '.venv/pyvenv.cfg': '',
    '.venv/bin/python': { target: '/usr/bin/python3' },
  };
  project.folder('.agents/skills/pdf').write(installed);
  await succeeds(project.run('check'));
  await succeeds(project.run('install'));
  acme.commit({ 'skills/pdf/new.md': 'new' });
  await succeeds(project.run('update', '-y'));
  expect(Object.keys(project.tree('.agents/skills/pdf'))).toEqual(
    expect.arrayContaining(['new.md', ...Object.keys(installed)]),
  );

  project.write({ '.agents/skills/notes/node_modules/a.js': '2;\n' });
  expect(await statuses()).toEqual({ pdf: 'ok', notes: 'modified' });
  project.commit();
  expect(await statuses()).toEqual({ pdf: 'modified', notes: 'modified' });
});

it('says what cannot work above the verdict, to its author, and in doctor', async () => {
  const body = 'Read [the style](../../style.md) and [the tone](../../tone.md).\n\nInvoke the `spell-check` skill.\n';
  const { project, acme } = withAcme({ 'skills/notes/SKILL.md': skillText('notes', { body }), 'tone.md': 'tone' });
  const unmet = [
    'needs ../../style.md, which is not in the source',
    'needs the skill spell-check, which is not in the source',
  ];
  const { stderr } = await succeeds(project.run('add', 'acme/skills', '-s', 'notes', '-y'));
  const [top, rest] = stderr.split(/^pass/m);
  for (const sentence of unmet) expect(top).toContain(sentence);
  expect(rest).toContain('1 file from outside its folder: tone.md');
  const [{ warnings }] = (await acme.run('validate', 'skills/notes', '--json')).json();
  expect(warnings.map(({ message }) => message)).toEqual(expect.arrayContaining(unmet));
  expect((await project.run('doctor')).stdout.replace(/\s+/g, ' ')).toContain(
    'needs ../../style.md, which is not there',
  );
  await exits(2, project.run('add', 'acme/skills', '--plugin', 'a', '-s', 'b'));
});

it("lists no other system's programs, and has doctor's fix account for all that is missing", async () => {
  const { project } = withAcme({
    'skills/notes/scripts/lock.sh':
      '#!/bin/sh\nicacls . /reset\npy -3 a.py\nlaunchctl list\nno-such-tool\necho "$NOTES_API_KEY"\n',
    'skills/notes/scripts/lock.ps1': 'no-such-windows-tool --all\n',
  });
  await succeeds(project.run('add', 'acme/skills', '-s', 'notes', '-a', 'codex', '--accept'));
  const { problems } = (await project.run('doctor', '--json')).json();
  expect(problems.find(({ code }) => code === 'missing-prerequisite')).toMatchObject({
    message: 'notes needs what is missing here: no-such-tool, NOTES_API_KEY',
    fix: 'export NOTES_API_KEY=... # and put on PATH what .agents/skills/notes runs: no-such-tool (scripts/lock.sh)',
  });
});

it('takes no MCP server for a need that is only ruled out, optional, or named in example code', async () => {
  const body = [
    'Use `mcp__papers__search`. Never use `mcp__browser__*`.',
    'If available, `mcp__notes__add` keeps the result.',
    '```python\noptions = Options(allowed_tools=["mcp__calculator__add"])\n```',
    '```\nmcp__tickets__create(title="Found")\n```',
  ].join('\n\n');
  const { project } = withAcme({ 'skills/pdf/SKILL.md': skillText('pdf', { body }) });
  const [{ prerequisites }] = (await project.run('inspect', 'acme/skills', '-s', 'pdf', '--json')).json();
  expect(prerequisites.filter(({ kind }) => kind === 'mcp').map(({ name }) => name)).toEqual(['papers', 'tickets']);
});
