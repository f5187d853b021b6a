import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { sign } from '../../src/author/sign.ts';
import { createContext } from '../../src/settings/context.ts';
import { stopsAfter } from '../server/engines.ts';
import { authorityIn } from '../signatures/authority.ts';
import { skillText } from '../support/files.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { skillArchive, startTeam } from '../support/server.ts';

const schemaOf = (name) =>
  JSON.parse(readFileSync(`node_modules/@cyclonedx/cyclonedx-library/res/schema/${name}.SNAPSHOT.schema.json`, 'utf8'));
const ajv = addFormats(new Ajv({ strict: false, logger: false }));
// Every URI is an IRI, so this is the stricter check.
ajv.addFormat('iri-reference', ajv.formats['uri-reference']);
for (const name of ['spdx', 'jsf-0.82'])
  ajv.addSchema(schemaOf(name), `http://cyclonedx.org/schema/${name}.SNAPSHOT.schema.json`);
const isValid = ajv.compile(schemaOf('bom-1.6'));

/** The components by reference, each with its properties as an object and with what it depends on. */
async function billOf(running) {
  const bom = (await succeeds(running)).json();
  expect(isValid(bom) || isValid.errors).toBe(true);
  const all = [bom.metadata.component, ...bom.components];
  const refs = all.map((component) => component['bom-ref']);
  expect(refs).toEqual(expect.arrayContaining(bom.dependencies.flatMap(({ ref, dependsOn }) => [ref, ...dependsOn])));
  const described = (component) => ({
    ...component,
    ...Object.fromEntries(component.properties.map(({ name, value }) => [name.replace('skillmoat:', ''), value])),
    dependsOn: bom.dependencies.find(({ ref }) => ref === component['bom-ref'])?.dependsOn,
  });
  return Object.fromEntries(all.map((component) => [component['bom-ref'], described(component)]));
}

test("a project's bill has sources, digests, licences, signers, patches and needs, with or without the copies", async () => {
  const machine = scratch();
  const { project } = machine;
  const source = machine.github('Acme/skills', {
    'skills/pdf/SKILL.md': skillText('pdf', {
      more: 'license: MIT OR Apache-2.0',
      body: 'First read [the rules](../house-rules/SKILL.md).\n',
    }),
    'skills/pdf/requirements.txt': 'PyPDF2\n',
    'skills/pdf/fill.py': 'import PyPDF2\n',
    'skills/house-rules/SKILL.md': skillText('house-rules'),
    'skills/house-rules/LICENSE': readFileSync('LICENSE', 'utf8'),
  });
  const keys = authorityIn(`${machine.root}/keys`);
  keys.certify('acme', 'signer');
  const context = createContext({ cwd: source.path, env: machine.env });
  await sign(context, { key: keys.path('acme.key'), certificates: [keys.path('acme.pem')] });
  const commit = source.commit();
  await succeeds(project.run('add', 'Acme/skills', '--skill', 'pdf', '-a', 'claude-code', '--accept'));
  project.write({
    '.claude/skills/pdf/ours.md': 'Use A4.\n',
    '.claude/skills/mine/SKILL.md': skillText('mine', { more: 'license: Ask the author' }),
  });
  await succeeds(project.run('patch', 'pdf', '--accept'));
  const { digest, sourceDigest } = project.readJson('skills-lock.json').skills.pdf;

  const bill = await billOf(project.run('sbom'));
  expect(bill.project.dependsOn).toEqual(['skill:mine', 'skill:pdf']);
  const pdf = {
    purl: `pkg:github/acme/skills@${commit}#skills/pdf`,
    externalReferences: [{ type: 'vcs', url: 'https://github.com/Acme/skills' }],
    hashes: [{ alg: 'SHA-256', content: digest.slice(7) }],
    licenses: [{ expression: 'MIT OR Apache-2.0' }],
    signature: 'untrusted',
    signer: 'CN=acme, O=Acme',
    pedigree: {
      ancestors: [{ hashes: [{ content: sourceDigest.slice(7) }] }],
      patches: [{ diff: { text: { content: expect.stringContaining('+Use A4.') } } }],
    },
    dependsOn: expect.arrayContaining(['python:pypdf2', 'skill:house-rules']),
  };
  expect(bill['skill:pdf']).toMatchObject({ ...pdf, status: 'patched' });
  expect(bill['skill:house-rules'].licenses).toEqual([{ license: { id: 'MIT' } }]);
  expect(bill['skill:mine']).toMatchObject({
    status: 'unmanaged',
    signature: 'unsigned',
    licenses: [{ license: { name: 'Ask the author' } }],
  });
  expect(bill['python:pypdf2'].purl).toBe('pkg:pypi/pypdf2');

  project.write({ '.claude': null });
  expect((await billOf(project.run('sbom', '--offline', '--json')))['skill:pdf']).toMatchObject({
    ...pdf,
    status: 'missing',
  });
});

test("a user's skill is listed once, with its repository's licence as of the pinned commit", async () => {
  const machine = scratch();
  const source = machine.github('acme/skills', {
    LICENSE: readFileSync('LICENSE', 'utf8'),
    'skills/plain/SKILL.md': skillText('plain'),
    'skills/own/SKILL.md': skillText('own', { more: 'license: ISC' }),
  });
  await succeeds(machine.home.run('add', 'acme/skills', '-g', '-a', 'claude-code', '-y'));
  source.commit({ LICENSE: 'All rights reserved.\n' });
  const bill = await billOf(machine.home.run('sbom', '-g'));
  expect(Object.keys(bill)).toEqual(['user', 'skill:own', 'skill:plain']);
  expect(bill['skill:plain'].licenses).toEqual([{ license: { id: 'MIT' } }]);
  expect(bill['skill:own'].licenses).toEqual([{ license: { id: 'ISC' } }]);
});

test("a password in an entry of the skills CLI stays out of the user's bill", async () => {
  const { home } = scratch();
  const source = 'https://ada:made-up-password@git.example.invalid/a b/skills.git';
  const skills = { old: { source, sourceUrl: source, sourceType: 'git' } };
  home.write({
    '.agents/.skill-lock.json': JSON.stringify({ version: 3, skills }),
    '.agents/skills/old/SKILL.md': skillText('old'),
  });
  const bill = await billOf(home.run('sbom', '-g'));
  expect(bill['skill:old'].externalReferences[0].url).toBe('https://git.example.invalid/a%20b/skills.git');
  expect(JSON.stringify(bill)).not.toContain('made-up-password');
});

test("a team's bill has the current version of each approved skill", async () => {
  const machine = scratch();
  const team = await stopsAfter(startTeam(machine, { args: ['--no-runner'] }));
  await team.publish('notes');
  const { digest } = await team.publish('notes', { 'SKILL.md': skillText('notes', { more: 'license: ISC' }) });
  await team.admin.api.submitSkill({ params: { name: 'waiting' }, body: skillText('waiting') });
  const upstream = JSON.stringify({
    source: 'acme/skills',
    sourceType: 'github',
    commit: 'a'.repeat(40),
    licence: 'MIT',
  });
  const licenceFiles = [
    { path: 'LICENSE', text: readFileSync('LICENSE', 'utf8') },
    { path: 'NOTICE', text: 'By Acme' },
  ];
  const copy = await team.admin.api.submitSkill({
    params: { name: 'pdf' },
    query: { upstream, needs: 'notes' },
    body: await skillArchive('pdf', { '.skillmoat.json': JSON.stringify({ licenceFiles }) }),
  });
  await team.admin.api.approveSkill({ params: copy });
  const bill = await billOf(machine.home.runWith({ env: team.admin.env }, 'sbom', '--team'));
  expect(bill.team.dependsOn).toEqual(['skill:notes', 'skill:pdf']);
  expect(bill['skill:pdf']).toMatchObject({
    dependsOn: ['skill:notes'],
    licenses: [{ license: { id: 'MIT', text: { content: licenceFiles[0].text } } }],
    evidence: { licenses: [{ license: { name: 'NOTICE' } }] },
    pedigree: { ancestors: [{ purl: `pkg:github/acme/skills@${'a'.repeat(40)}` }] },
  });
  expect(bill['skill:notes']).toMatchObject({
    version: '2',
    hashes: [{ content: digest.slice(7) }],
    licenses: [{ license: { id: 'ISC' } }],
    signature: 'valid',
  });
});

test("a plugin has its manifest's licence and version, with its skills, its servers and what they need", async () => {
  const machine = scratch();
  const server = {
    command: 'uvx',
    env: { KEY: '${PAPERS_API_KEY}', LEVEL: '${LEVEL:-1}', AT: '${CLAUDE_PLUGIN_ROOT}' },
  };
  machine.github('acme/plugins', {
    LICENSE: readFileSync('LICENSE', 'utf8'),
    'kit/.claude-plugin/plugin.json': '{"name":"kit","version":"1.2.0","license":"ISC"}',
    'kit/.mcp.json': JSON.stringify({ mcpServers: { papers: server } }),
    'kit/skills/plain/SKILL.md': skillText('plain', { body: '```sh\nqpdf --check a.pdf\n```\n' }),
    'kit/skills/strict/SKILL.md': skillText('strict', { more: 'license: GPL-3.0-only' }),
  });
  await succeeds(machine.project.run('add', 'acme/plugins', '--plugin', 'kit', '-a', 'claude-code', '--accept'));
  expect((await billOf(machine.project.run('sbom')))['skill:kit']).toMatchObject({
    version: '1.2.0',
    licenses: [{ license: { id: 'ISC' } }],
    components: [
      { name: 'plain', licenses: [{ license: { id: 'ISC' } }] },
      { name: 'strict', licenses: [{ license: { id: 'GPL-3.0-only' } }] },
      { name: 'papers', type: 'application' },
    ],
    dependsOn: ['program:qpdf', 'program:uvx', 'variable:PAPERS_API_KEY'],
  });
});
