import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { routes } from '../../../src/protocol/routes.ts';
import { refusal, undeclaredErrors, type SharedTeam } from '../engines.ts';

export function systemCases(team: SharedTeam) {
  const send = (path, init: RequestInit = {}) =>
    fetch(team.url + path, { ...init, headers: { authorization: `Bearer ${team.admin.token}` } });

  test('OpenAPI describes every route to anyone', async () => {
    const { paths } = await (await fetch(`${team.url}/api/v1/openapi.json`)).json();
    const operations = Object.values<object>(paths).flatMap((methods) => Object.values(methods));
    expect(operations.map(({ operationId }) => operationId).sort()).toEqual(Object.keys(routes).sort());
    expect(paths['/api/v1/directory/skills/{name}/versions/{version}/file'].get).toMatchObject({
      'x-access': 'directory',
      parameters: [{ name: 'name', in: 'path' }, { name: 'version' }, { name: 'path', in: 'query', required: true }],
    });
    expect(paths['/api/v1/invitations'].post.requestBody.content['application/json'].schema.required).toEqual([
      'email',
    ]);
  });

  test("OpenAPI gives each route's own error codes", async () => {
    const { paths } = await (await fetch(`${team.url}/api/v1/openapi.json`)).json();
    const codes = ({ responses }) =>
      Object.keys(responses).flatMap(
        (status) => responses[status]['x-codes']?.map((code) => `${status} ${code}`) ?? [],
      );
    expect(codes(paths['/api/v1/site'].get)).toEqual(['500 internal', '503 unavailable']);
    expect(codes(paths['/api/v1/invitations'].post)).toEqual([
      '400 invalid_request',
      '401 unauthenticated',
      '403 cross_origin',
      '403 forbidden',
      '408 stalled',
      '409 already_member',
      '413 too_large',
      '500 internal',
      '503 unavailable',
    ]);
  });

  test('an error that its route does not declare would be noticed in the log', async () => {
    await refusal(team.admin.api.createInvitation({ body: { email: team.admin.email } }));
    await expect.poll(() => team.output.stderr).toContain('already_member');
    const line = team.output.stderr.split('\n').find((each) => each.includes('already_member'))!;
    expect(undeclaredErrors(line)).toEqual([]);
    expect(undeclaredErrors(line.replace('createInvitation', 'getSite'))).toEqual(['getSite: 409 already_member']);
  });

  test('metrics count requests by route', async () => {
    expect(await team.stranger.getHealth()).toMatchObject({ status: 'ok' });
    const text = Buffer.from(await team.admin.api.getMetrics()).toString();
    expect(text).toMatch(/^skillmoat_http_requests_total\{route="getHealth",status="200"\} [1-9]/m);
    expect(text).toMatch(/^skillmoat_http_request_duration_seconds_bucket\{route="getHealth",le="\+Inf"\} [1-9]/m);
    expect(text).toMatch(/^skillmoat_pending_versions \d+$/m);
  });

  test('each request is one JSON line in the log, without its token', async () => {
    const requestId = (await send('/api/v1/me')).headers.get('x-request-id');
    const lines = () =>
      team.output.stderr
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    await expect
      .poll(lines)
      .toContainEqual(expect.objectContaining({ requestId, path: '/api/v1/me', status: 200, member: team.admin.id }));
    expect(team.output.stderr).not.toContain(team.admin.token);
  });

  test.each([
    ['a body that is no JSON', '/api/v1/tokens', '{"name"', 400, 'not valid JSON'],
    ['a missing field', '/api/v1/tokens', '{}', 400, 'name:'],
    ['an unknown field', '/api/v1/tokens', '{"name":"a","admin":true}', 400, 'admin'],
    ['a NUL in text', '/api/v1/tokens', '{"name":"a\\u0000"}', 400, 'NUL'],
    ['deep nesting', '/api/v1/tokens', '['.repeat(200_000) + ']'.repeat(200_000), 400, 'nested'],
    ['a large body', '/api/v1/tokens', `"${'a'.repeat(1_100_000)}"`, 413, '1 MB'],
    ['a NUL in the path', '/api/v1/account/skills/a%00', undefined, 400, 'NUL'],
    ['a page that is too long', '/api/v1/audit?limit=501', undefined, 400, 'limit:'],
    ['a made-up cursor', '/api/v1/audit?cursor=zzz', undefined, 400, 'cursor:'],
    ['an unknown route', '/api/v1/nothing', undefined, 404, 'no route'],
  ])('%s gets a clear error', async (_what, path, body, status, words) => {
    const response = await send(path, { method: body ? 'POST' : 'GET', body });
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
  });

  test('a request that offers to upgrade to HTTP/2 is answered as it stands', async () => {
    const headers = { authorization: `Bearer ${team.admin.token}`, connection: 'upgrade', upgrade: 'h2c' };
    const [response] = await once(
      request(`${team.url}/api/v1/tokens`, { method: 'POST', headers, agent: false }).end('{"name":"java"}'),
      'response',
    );
    expect(await json(response)).toMatchObject({ name: 'java' });
  });

  test('team policy is checked, and served to members', async () => {
    const { api } = await team.member();
    expect(await api.getPolicy()).toEqual({ policy: {}, updatedAt: null, warnings: [] });
    await team.admin.api.setPolicy({ body: { policy: '\ufeff{\r\n// reviewed\r\n"requirePins": true,\r\n}' } });
    expect(await refusal(team.admin.api.setPolicy({ body: { policy: { requirePin: true } } }))).toBe(
      '422 invalid_policy',
    );
    expect((await api.getPolicy()).policy).toEqual({ requirePins: true });
    const other = await team.browserMember('second-admin', 'admin');
    expect(await refusal(other.api.setPolicy({ body: { policy: {} } }))).toBe('409 stale');
    await team.admin.api.updateMember({ params: { userId: other.id }, body: { role: 'member' } });
  });
}
