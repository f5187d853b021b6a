import { expect, test } from 'vitest';
import { pathOf, type Access, type Route } from '../../src/protocol/route.ts';
import { routes } from '../../src/protocol/routes.ts';
import { onEachEngine, sharedTeam } from './engines.ts';

const members = ['outsider', 'viewer', 'operator', 'admin'];
const admitted: Record<Access, string[]> = {
  public: ['stranger', 'revoked', ...members],
  directory: members,
  member: members,
  viewer: ['viewer', 'operator', 'admin'],
  operator: ['operator', 'admin'],
  admin: ['admin'],
  machine: [],
};

onEachEngine((engine) => {
  const team = sharedTeam(engine);

  /** Calls a route with names that do not exist and a body that is no JSON, so only the access check can answer 401 or 403. */
  async function outcome(route: Route, token: string | undefined, projectId: string) {
    const params = Object.fromEntries((route.path.match(/(?<=:)\w+/g) ?? []).map((name) => [name, 'nothing']));
    const response = await fetch(team.url + pathOf(route, { params: { ...params, projectId } }), {
      method: route.method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: route.body ? '{' : undefined,
      redirect: 'manual',
    });
    const text = response.ok ? await response.body?.cancel() : await response.text();
    if (text?.includes('there is no route')) return 'no handler';
    return response.status >= 500 || [401, 403].includes(response.status) ? response.status : 'admitted';
  }

  test('every route admits exactly the roles that it declares', async () => {
    const [projectId, otherProjectId] = [await team.project(), await team.project()];
    const people = { admin: team.admin };
    for (const name of ['outsider', 'viewer', 'operator']) {
      const { id: userId } = (people[name] = await team.member(name));
      const params = { projectId: name === 'outsider' ? otherProjectId : projectId, userId };
      await team.admin.api.setProjectMember({ params, body: { role: name === 'viewer' ? 'viewer' : 'operator' } });
    }
    const spare = (who) => people[who].api.createToken({ body: { name: 'spare' } });
    const revoked = await spare('admin');
    await team.admin.api.revokeToken({ params: { tokenId: revoked.id } });

    const [seen, declared] = [{}, {}];
    for (const [name, route] of Object.entries<Route>(routes)) {
      for (const who of admitted.public) {
        // Signing out revokes the token that it is called with.
        const holder =
          who === 'revoked' ? revoked : people[who] && (name === 'signOut' ? await spare(who) : people[who]);
        const refusal = members.includes(who) && route.access !== 'machine' ? 403 : 401;
        const subject = name === 'deleteProject' && who === 'admin' ? await team.project() : projectId;
        seen[`${name} as ${who}`] = await outcome(route, holder?.token, subject);
        declared[`${name} as ${who}`] = admitted[route.access].includes(who) ? 'admitted' : refusal;
      }
    }
    expect(seen).toEqual(declared);
  });

  test('a public directory opens its own routes to strangers, and no others', async () => {
    await team.admin.api.updateSettings({ body: { publicDirectory: true } });
    const [seen, declared] = [{}, {}];
    for (const [name, route] of Object.entries<Route>(routes)) {
      seen[name] = await outcome(route, undefined, 'nothing');
      declared[name] = ['public', 'directory'].includes(route.access) ? 'admitted' : 401;
    }
    expect(seen).toEqual(declared);
  });
});

test('only routes that change nothing are open with the directory, and project roles name a project', () => {
  for (const [name, { access, method, path }] of Object.entries<Route>(routes)) {
    if (access === 'directory') expect(method, name).toBe('GET');
    if (access === 'viewer' || access === 'operator') expect(path, name).toContain('/:projectId');
  }
});
