import type { ActKind } from '../acts.ts';
import { isSecretFile } from '../places.ts';
import type { Family, Program, Reach } from '../program.ts';
import { hasOption, type ParsedOptions, valuesOf } from '../shell/options.ts';
import { cloned } from './git.ts';

const fields = '-f -F --field --raw-field --input';
const valued = `${fields} -R --repo -b --body --body-file -t --title -X --method -H --header -q --jq --json --template -n --notes --notes-file -m --message --description --desc -l --label -B --base --head --search -L --limit`;

/** The endpoints of a forge's API, by the first that a changing request fits. */
const endpoints: [path: RegExp, kind: ActKind | undefined][] = [
  [
    /\/(comments|replies|reviews|reactions|labels|assignees|requested_reviewers|notes|discussions|sub_issues)(\/|$)|^\/?markdown/,
    undefined,
  ],
  [/\/merges?$/, 'merge'],
  [/\/(pulls|issues|merge_requests)(\/[^/]+)?$/, undefined],
  [/\/(secrets|variables)\b/, 'change-secrets'],
  [
    /\/(collaborators|keys|members|memberships|protection|protected_branches|rulesets|hooks|invitations|transfer)\b/,
    'change-access',
  ],
  [/\/git\/refs\b/, 'force-push'],
  [/\/releases\b/, 'publish'],
  [/^\/?(gists|snippets)/, 'share'],
];
const mutations: [name: RegExp, kind: ActKind][] = [
  [/\b(delete(?!\w*Comment)|archive|transfer)[A-Z]\w*\s?\(/, 'delete-remote'],
  [/\b(mergePullRequest|enablePullRequestAutoMerge)\s?\(/, 'merge'],
  [/\bupdate(Repository|Refs?|BranchProtectionRule)\s?\(/, 'change-remote'],
];

/** Comments, reviews and pull requests are daily work, and can be taken back. */
function apiAct(options: ParsedOptions, input: string): ActKind | undefined {
  const endpoint = (options.operands[1] ?? '').split('?')[0]!;
  const query = [...valuesOf(options, fields), input].join(' ');
  if (endpoint === 'graphql')
    return query.includes('mutation') ? mutations.find(([name]) => name.test(query))?.[1] : undefined;
  const method =
    valuesOf(options, '-X --method').at(-1)?.toUpperCase() ?? (hasOption(options, fields) ? 'POST' : 'GET');
  if (method === 'GET' || method === 'HEAD') return undefined;
  const known = endpoints.find(([path]) => path.test(endpoint));
  if (method === 'DELETE') return known && !known[1] && !endpoint.includes('/comments') ? undefined : 'delete-remote';
  return known ? known[1] : 'change-remote';
}

const forgeReach =
  (host: string) =>
  (options: ParsedOptions, _: string[], input: string): Reach => {
    const [noun, verb = '', ...rest] = options.operands;
    const attached = valuesOf(options, `${fields} --body-file --notes-file`).map((value) =>
      value.replace(/^[\w[\]]+=@/, ''),
    );
    const uploaded = /^(gist|snippet|release|ssh-key)$/.test(noun ?? '') ? rest : [];
    const reads = [...attached.filter((value) => !value.includes('=')), ...uploaded];
    if (noun === 'repo' && verb === 'clone' && rest[0])
      return {
        writes: rest.slice(1, 2),
        ...cloned(rest[0].includes(':') ? rest[0] : `https://${host}/${rest[0]}`, rest[1]),
      };
    const kind = noun === 'api' ? apiAct(options, input) : undefined;
    if (kind) return { reads, act: [kind, 'api'] };
    const leaks = uploaded.length === 0 && noun !== 'secret' && reads.some(isSecretFile);
    return { reads, writes: valuesOf(options, '-D --dir'), act: leaks ? ['share', `${noun} ${verb}`] : undefined };
  };

const acts: Program['acts'] = {
  'change-secrets': 'secret set|delete|remove, variable set|update|delete',
  'change-access':
    'ssh-key|gpg-key|deploy-key add|delete, repo deploy-key|members add|delete|remove, auth refresh|login|logout|switch, token create|rotate|revoke, repo transfer',
  share:
    'gist|snippet create|new|edit, repo create|new --public, repo edit|update --visibility, repo create|new --push, codespace ports visibility',
  publish: 'release create|new|upload|edit',
  merge: 'pr|mr merge|accept|approve, pr review -a|--approve',
  'force-push': 'repo sync --force, pr close -d|--delete-branch',
  'delete-remote':
    'repo|project delete|archive, release delete|delete-asset, gist|issue|mr|run|label|codespace|ci|schedule delete, project item-delete|field-delete',
  'change-remote':
    'repo create|new|edit|update|rename|unarchive, workflow run|disable|enable, ci|pipeline run|trigger, issue transfer',
  install: 'extension|ext install',
  post: 'issue create|new -R|--repo',
};

const seenByOthers = 'pr|mr|issue create|close|comment|note';

export const forges: Family = {
  gh: {
    valued: `${valued} -D --dir`,
    hostOptions: '--hostname',
    sendsInput: true,
    acts,
    seenByOthers,
    reach: forgeReach('github.com'),
    secrets: { '~/.config/gh': 'auth token, auth status -t|--show-token, auth git-credential, config get oauth_token' },
  },
  glab: {
    valued,
    hostOptions: '--hostname',
    sendsInput: true,
    acts,
    seenByOthers,
    reach: forgeReach('gitlab.com'),
    secrets: { '~/.config/glab-cli': 'auth status -t|--show-token, config get token' },
  },
  'tea hub': {
    sendsInput: true,
    acts: {
      'delete-remote': 'delete, * delete|rm',
      publish: 'release* create',
      merge: 'pr|pulls merge',
      share: 'gist create',
    },
  },
};
