import { SkillmoatError } from '../error.ts';
import { get } from '../net/http.ts';
import type { Context } from '../settings/context.ts';
import { isRecord, stringOf } from '../text/record.ts';

/** What a repository's host says of it. None of it is proof of anything. */
export interface RepositoryFacts {
  owner: string;
  ownerType: 'user' | 'organization';
  createdAt?: string;
  ageDays?: number;
  pushedAt?: string;
  /** Those with the most commits. */
  maintainers: string[];
  /** GitHub counts open pull requests among them. */
  openIssues?: number;
  stars?: number;
  archived: boolean;
  /** Its present name, if it was renamed or changed hands. */
  movedTo?: string;
}

/** Asks GitHub, or the enterprise host in `GH_HOST`, about a git URL. Any failure is a warning. */
export async function repositoryFacts(context: Context, url: string): Promise<RepositoryFacts | undefined> {
  const [, host = '', name = ''] =
    /^(?:\w+:\/\/)?(?:[^@/]*@)?([^/:]+)[/:](\w[\w.-]*\/[\w.-]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  const ownHost = context.env.GH_HOST?.toLowerCase() || 'github.com';
  if (context.offline || !['github.com', ownHost].includes(host.toLowerCase())) return undefined;

  const usual = host.toLowerCase() === 'github.com' ? 'https://api.github.com' : `https://${host}/api/v3`;
  const base = (context.env.SKILLMOAT_GITHUB_API_URL || usual).replace(/\/$/, '');
  // A token for an enterprise host is not sent to github.com.
  const token = host.toLowerCase() === ownHost && (context.env.GITHUB_TOKEN || context.env.GH_TOKEN);
  const headers = { accept: 'application/vnd.github+json', ...(token && { authorization: `Bearer ${token}` }) };
  const ask = async (path: string) =>
    (await get(context, `${base}/repos/${name}${path}`, { headers, timeoutMs: 5000 })).json();

  context.progress(`Asking ${host} about ${name}`);
  const [repository, contributors] = await Promise.allSettled([ask(''), ask('/contributors?per_page=5')]);
  if (repository.status === 'fulfilled')
    return factsOf(name, repository.value, contributors.status === 'fulfilled' ? contributors.value : []);
  if (!(repository.reason instanceof SkillmoatError)) throw repository.reason;
  context.warn(`no facts about ${name}: ${repository.reason.message}`);
  return undefined;
}

function factsOf(name: string, repository: unknown, contributors: unknown): RepositoryFacts | undefined {
  if (!isRecord(repository) || !isRecord(repository.owner)) return undefined;
  const number = (value: unknown) => (typeof value === 'number' ? value : undefined);
  const [createdAt, fullName] = [stringOf(repository.created_at), stringOf(repository.full_name)];
  const ageDays = Math.floor((Date.now() - Date.parse(createdAt ?? '')) / 86_400_000);
  return {
    owner: stringOf(repository.owner.login) ?? name.split('/')[0]!,
    ownerType: repository.owner.type === 'Organization' ? 'organization' : 'user',
    createdAt,
    ageDays: Number.isNaN(ageDays) ? undefined : ageDays,
    pushedAt: stringOf(repository.pushed_at),
    maintainers: (Array.isArray(contributors) ? contributors : [])
      .filter(isRecord)
      .flatMap(({ login }) => stringOf(login) ?? []),
    openIssues: number(repository.open_issues_count),
    stars: number(repository.stargazers_count),
    archived: repository.archived === true,
    movedTo: fullName?.toLowerCase() === name.toLowerCase() ? undefined : fullName,
  };
}
