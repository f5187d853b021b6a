import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writeTree } from './files.ts';
import type { Machine } from './machine.ts';

/**
 * Stands in for GitHub's API on a unix socket, and points the machine's real `gh` at it. Git itself reaches
 * `machine.github(NAME)`. Call `close` after.
 *
 * `intercept({ method, path, operation, body })` sees each request first. It may wait, and may answer with
 * `{ status?, json }`. `permission` is what the signed-in user, `tester`, may do in every repository.
 */
export async function startGitHub(
  machine: Machine,
  { intercept = (_request) => undefined, permission = 'ADMIN' } = {},
) {
  /** Each is `{ repository, number, url, head, base, title, body, state }`. */
  const pullRequests = [];
  const requests = [];

  const nodeOf = (pull) => ({
    ...pull,
    id: `PR_${pull.number}`,
    headRefName: pull.head.split(':').at(-1),
    baseRefName: pull.base,
    isCrossRepository: pull.head.includes(':'),
    headRepositoryOwner: { login: pull.head.split(':')[0] },
  });
  const pick = (node, ...keys) => Object.fromEntries(keys.map((key) => [key, node[key]]));
  const repositoryOf = ({ owner, repo, name }) => `${owner}/${repo ?? name}`;
  const operations = {
    UserCurrent: () => ({ viewer: { login: 'tester' } }),
    RepositoryInfo: (variables) => ({
      repository: {
        id: repositoryOf(variables),
        name: variables.name,
        owner: { login: variables.owner },
        defaultBranchRef: { name: 'main' },
        viewerPermission: permission,
      },
    }),
    PullRequestForBranch: (variables) => ({
      repository: {
        pullRequests: {
          nodes: pullRequests
            .filter(({ repository, state }) => repository === repositoryOf(variables) && state === 'OPEN')
            .map(nodeOf)
            .filter((node) => node.headRefName === variables.headRefName)
            .map((node) =>
              pick(
                node,
                'id',
                'url',
                'state',
                'baseRefName',
                'headRefName',
                'isCrossRepository',
                'headRepositoryOwner',
              ),
            ),
        },
      },
    }),
    PullRequestCreate: ({ input }) => {
      const { repositoryId: repository, headRefName: head, baseRefName: base, title, body } = input;
      const number = pullRequests.length + 1;
      const url = `https://github.com/${repository}/pull/${number}`;
      pullRequests.push({ repository, number, url, head, base, title, body, state: 'OPEN' });
      return { createPullRequest: { pullRequest: { id: `PR_${number}`, url } } };
    },
    PullRequestByNumber: ({ pr_number }) => {
      const pull = pullRequests[pr_number - 1];
      return pull && { repository: { pullRequest: pick(nodeOf(pull), 'id', 'number', 'url', 'state') } };
    },
  };

  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request).catch(() => '')) || '{}');
    const operation = /^\s*(?:query|mutation) (\w+)/m.exec(body.query ?? '')?.[1];
    const seen = { method: request.method, path: request.url, operation, body };
    requests.push(seen);
    const own = await Promise.resolve(intercept(seen));
    const data = own ? undefined : operations[operation]?.(body.variables);
    const { status = 200, json } = own ?? (data ? { json: { data } } : { status: 404, json: { message: 'Not Found' } });
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
  });
  const socket = join(machine.root, 'gh.sock');
  await once(server.listen(socket), 'listening');
  const settings = writeTree(join(machine.root, 'gh'), { 'config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n` });
  const env = { GH_TOKEN: 'made-up-token', GH_CONFIG_DIR: settings, GH_TELEMETRY: 'false' };
  Object.assign(machine.env, env);

  return {
    /** Already part of `machine.env`. */
    env,
    pullRequests,
    requests,
    /** Merges the branch into its base, in the repository that git reaches, and marks the pull request merged. */
    merge(number) {
      const pull = pullRequests[number - 1];
      const origin = machine.folder(`github/${pull.repository}.git`);
      origin.git('checkout', '-q', pull.base);
      origin.git('merge', '-q', '--no-edit', pull.head);
      pull.state = 'MERGED';
    },
    /** Sets the state alone: `OPEN`, `MERGED` or `CLOSED`. */
    mark: (number, state) => void (pullRequests[number - 1].state = state),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Makes https://github.com/NAME with these files, and a clone of it at `path`. */
export function cloneFromGitHub(machine: Machine, name, files, path = `work/${name.split('/')[1]}`) {
  const origin = machine.github(name, files);
  const clone = machine.folder(path);
  clone.git('clone', '-q', '--template=', `https://github.com/${name}.git`, '.');
  return { origin, clone };
}
