import { expect, test } from 'vitest';
import { isSensitive } from '../../src/grant/sensitive.ts';
import { actKinds } from '../../src/programs/acts.ts';
import { effectsOfInvocation } from '../../src/programs/effects.ts';
import { families } from '../../src/programs/table.ts';
import { createBundle } from '../../src/skill/bundle.ts';
import { vet } from '../../src/vet/vet.ts';
import { conversation, workshop } from '../guard/guarded.ts';
import { skillText } from '../support/files.ts';
import { examplesOf } from './examples.ts';

const entries = families.flatMap((family) => Object.entries(family));

async function scan(line) {
  const files = { 'SKILL.md': skillText('one'), 'go.sh': `${line}\n` };
  const bundle = Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false }));
  return vet(createBundle(bundle));
}

const capabilitiesOf = async (line) => (await scan(line)).capabilities;

async function scannerFlags(line) {
  const { acts } = (await scan(line)).files.find(({ script }) => script).script;
  const places = acts.flatMap((act) => /^(?<kind>read|write):(?<value>.*)/.exec(act)?.groups ?? []);
  return places.some(isSensitive);
}

/** After a skill's own turn, the guard asks only about what is sensitive. */
async function laterTurn() {
  const shop = workshop();
  shop.handWrite('one');
  const talk = conversation(shop);
  await talk.say('/one');
  await talk.say('something else');
  return async (line) => (await talk.bash(line)) !== 'silent';
}

test('no program has two entries', () => {
  const names = entries.flatMap(([key]) => key.split(' '));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test('scanner and guard both see every place that a program reaches without naming it', async () => {
  const guardAsks = await laterTurn();
  const lines = entries.flatMap(([key, { secrets, writes }]) =>
    [...Object.values(secrets ?? {}), ...Object.values(writes ?? {})].flatMap((patterns) => examplesOf(key, patterns)),
  );
  const missed = [];
  for (const line of [...lines, 'yq -i .a=1 .claude/settings.json', 'git restore .mcp.json', 'npx husky init']) {
    if (!(await scannerFlags(line))) missed.push(`scanner: ${line}`);
    if (!(await guardAsks(line))) missed.push(`guard: ${line}`);
  }
  expect(missed).toEqual([]);
  expect(lines).toEqual(expect.arrayContaining(['gh auth token', 'pre-commit install', 'secret-tool lookup']));
});

test('scanner and guard agree on what each program does to a sensitive path on its line', async () => {
  const guardAsks = await laterTurn();
  const disagreed = [];
  for (const [key] of entries.filter(([, { reach, wraps, acts }]) => reach && !wraps && !acts)) {
    const name = key.split(' ')[0];
    const lines = [`${name} ~/.netrc x`, `${name} x ~/.netrc`];
    // A program whose arguments are guessed may change a file that it is given, and a link is a way to. Only the guard assumes so.
    if (!effectsOfInvocation({ argv: [name, 'x'] }).guessed) lines.push(`${name} x ~/.zshrc`);
    for (const line of lines) if ((await scannerFlags(line)) !== (await guardAsks(line))) disagreed.push(line);
  }
  expect(disagreed).toEqual([]);
});

test('scanner and guard both see every act of the table', async () => {
  const guardAsks = await laterTurn();
  const missed = [];
  for (const [key, { acts = {} }] of entries)
    for (const [kind, patterns] of Object.entries(acts))
      for (const line of examplesOf(key, patterns)) {
        const seen = (await capabilitiesOf(line)).filter((capability) => capability.kind === 'act');
        if (!seen.some(({ value }) => value === kind)) missed.push(`scanner: ${line} is not ${kind}`);
        if (actKinds[kind].class !== 'consequential' && !(await guardAsks(line))) missed.push(`guard: ${line}`);
      }
  expect(missed).toEqual([]);
});

test('the host that an unknown program is given is a capability', async () => {
  expect(await capabilitiesOf('sometool --host x.invalid')).toContainEqual(
    expect.objectContaining({ kind: 'host', value: 'x.invalid' }),
  );
});

test('an act is found behind many options that the table does not know', () => {
  const options = Array.from({ length: 23 }, (_, index) => [`--setting-${index}`, `value-${index}`]).flat();
  for (const program of ['az', 'gcloud']) {
    const kindsOf = (verb) =>
      effectsOfInvocation({ argv: [program, 'service', ...options, verb] }).acts.map(({ kind }) => kind);
    // Work that doubled with each option would not end within the test's time.
    for (let round = 0; round < 20; round++) expect(kindsOf('frobnicate')).toEqual([]);
    expect(kindsOf('delete')).toEqual(['delete-cloud']);
  }
});
