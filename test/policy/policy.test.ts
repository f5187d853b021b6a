import { describe, expect, test } from 'vitest';
import * as z from 'zod/mini';
import { applyPolicy, judge } from '../../src/policy/apply-policy.ts';
import { loadPolicy } from '../../src/policy/load-policy.ts';
import { layerForbidding, layerRefusingHost, layerRefusingSource, limitsOf } from '../../src/policy/policy.ts';
import { policySchema } from '../../src/policy/schema.ts';
import { createContext } from '../../src/settings/context.ts';
import { link } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

const digest = `sha256:${'a'.repeat(64)}`;
const layers = (byName) =>
  Object.entries(byName).map(([layer, keys]) => ({ layer, path: `${layer}.json`, ...(keys as object) }));
const place = { file: 'SKILL.md', line: 3 };
const blocked = {
  digest,
  verdict: 'block',
  capabilities: [],
  findings: [{ rule: 'padding', level: 'block', ...place, message: '' }],
};
const contacting = (value) => ({
  digest,
  verdict: 'pass',
  findings: [],
  capabilities: [{ kind: 'host', value, ...place }],
});
const waiving = (rule, more = {}) => ({ waivers: [{ digest, rule, reason: 'Read it', ...more }] });

describe('layers only tighten', () => {
  test('a source or host needs every list to allow it', () => {
    const policy = layers({
      user: { allowedSources: ['acme/*'], allowedHosts: ['*.Acme.invalid'] },
      project: { allowedSources: ['*/skills'], allowedHosts: ['*'] },
    });
    const sources = ['acme/skills', 'acme/other', 'acme-x/skills'];
    expect(sources.map((name) => layerRefusingSource(policy, [name])?.layer)).toEqual([undefined, 'project', 'user']);
    const hosts = ['api.acme.invalid', 'API.acme.invalid.', 'acme.invalid.drop.invalid', 'xacme.invalid'];
    expect(hosts.map((host) => layerRefusingHost(policy, host)?.layer)).toEqual([undefined, undefined, 'user', 'user']);
  });

  test('each limit is the lowest, and never above the default', () => {
    const policy = layers({
      user: { limits: { files: 500 } },
      project: { limits: { files: 900, fileBytes: 5, totalBytes: 1e12 } },
    });
    expect(limitsOf(policy)).toEqual({ files: 500, fileBytes: 5, totalBytes: 200 * 1024 ** 2 });
  });

  test("a project cannot waive the user's host limit, but may waive its own", () => {
    const verdict = (byName) => applyPolicy(contacting('a.invalid'), layers(byName), { trustProject: true }).verdict;
    expect(verdict({ user: { allowedHosts: [] }, project: waiving('host-not-allowed') })).toBe('consent');
    expect(verdict({ project: { allowedHosts: [], ...waiving('host-not-allowed') } })).toBe('pass');
  });
});

test('a host chosen at run time is outside any list', () => {
  const { findings } = applyPolicy(contacting('dynamic'), layers({ user: { allowedHosts: ['*.invalid'] } }));
  expect(findings).toMatchObject([
    { rule: 'host-not-allowed', ...place, message: expect.stringContaining('at run time') },
  ]);
});

test('a capability is forbidden by kind or pattern, and no waiver helps', () => {
  const policy = layers({
    user: { forbiddenCapabilities: ['autorun', 'host:*.Drop.invalid'], ...waiving('capability-forbidden') },
  });
  expect(layerForbidding(policy, { kind: 'autorun', value: 'hooks' })).toBeDefined();
  expect(['a.drop.invalid', 'a.invalid'].map((host) => judge(contacting(host), policy).verdict)).toEqual([
    'block',
    'pass',
  ]);
});

test.each([
  ['its digest and rule', { user: waiving('padding') }, 'pass'],
  ['another rule', { user: waiving('bytecode') }, 'block'],
  ['another digest', { user: waiving('padding', { digest: digest.replace(/a$/, 'b') }) }, 'block'],
  ['today as its last day', { user: waiving('padding', { expires: '2030-05-01' }) }, 'pass'],
  ['yesterday as its last day', { user: waiving('padding', { expires: '2030-04-30' }) }, 'block'],
  ['only an untrusted project behind it', { project: waiving('padding') }, 'consent'],
])('a waiver with %s', (_what, byName, verdict) => {
  expect(applyPolicy(blocked, layers(byName), { now: new Date('2030-05-01T23:00Z') }).verdict).toBe(verdict);
});

describe('loading', () => {
  function load(file, others = {}) {
    const { env, project, home } = scratch();
    project.write({ 'skillmoat.json': file });
    home.write(others);
    return loadPolicy(createContext({ env: { ...env, SKILLMOAT_MACHINE_DIR: home.join('machine') } }), project.path);
  }

  test('reads every layer, as people save JSON', async () => {
    const others = { 'machine/skillmoat.json': '{}', '.config/skillmoat/skillmoat.json': '' };
    const policy = await load('\ufeff{\r\n  // why\r\n  "requirePins": true,\r\n}', others);
    expect(policy.slice(-3)).toMatchObject([
      { layer: 'machine' },
      { layer: 'user' },
      { layer: 'project', requirePins: true },
    ]);
  });

  test.each([
    ['{ "alowedHosts": [] }', /alowedHosts/],
    ['{ "allowedHosts": ["https://a.invalid"] }', /allowedHosts.0: expected a host name/],
    ['{ "forbiddenCapabilities": ["network"] }', /expected one of tool/],
    [JSON.stringify(waiving('padding', { reason: '' })), /waivers.0.reason/],
    ['{\n"a" }', /skillmoat.json:2 is not valid JSON/],
    [link('.'), /is not a file/],
  ])('refuses %j', async (file, message) => {
    await expect(load(file)).rejects.toThrow(message);
  });
});

// `npx vitest run test/policy -u` writes the file.
test('the published JSON Schema is current', async () => {
  const schema = { title: 'Skillmoat policy', ...z.toJSONSchema(policySchema, { target: 'draft-7' }) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schema/skillmoat.schema.json');
});
