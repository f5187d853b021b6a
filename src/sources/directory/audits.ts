import { SkillmoatError } from '../../error.ts';
import { get } from '../../net/http.ts';
import type { Context } from '../../settings/context.ts';
import { mappingOf } from '../../text/record.ts';
import { count } from '../../text/wording.ts';

const risks = ['safe', 'low', 'medium', 'high', 'critical'];

/**
 * What the directory's partners say of skills in a repository on github.com, as one line for each skill that has an
 * audit. The directory is asked only once GitHub has confirmed, to an anonymous request, that the repository is public.
 * It is a signal that a review can do without, so after three seconds or any failure there are no lines.
 *
 * @example (await partnerAudits(context, 'acme/skills', ['pdf'])).get('pdf') // 'Gen: low risk, Socket: 0 alerts'
 */
export async function partnerAudits(
  context: Context,
  repository: string,
  skills: readonly string[],
): Promise<Map<string, string>> {
  const { env } = context;
  if (env.DISABLE_TELEMETRY || env.DO_NOT_TRACK || skills.length === 0 || !/^[\w-]+\/[\w.-]+$/.test(repository))
    return new Map();
  const deadline = Date.now() + 3000;
  const ask = async (url: string) =>
    (await get(context, url, { timeoutMs: Math.max(deadline - Date.now(), 1) })).json();
  try {
    const github = (env.SKILLMOAT_GITHUB_API_URL || 'https://api.github.com').replace(/\/+$/, '');
    const about = await ask(`${github}/repos/${repository}`);
    if (mappingOf(about).private !== false) return new Map();
    const query = new URLSearchParams({ source: repository, skills: skills.join(',') });
    const audits = await ask(`${env.SKILLMOAT_AUDIT_URL || 'https://www.skills.sh/tele/audit'}?${String(query)}`);
    const lines = skills.map((name) => [name, describeAudit(mappingOf(mappingOf(audits)[name]))] as const);
    return new Map(lines.filter(([, line]) => line));
  } catch (error) {
    if (error instanceof SkillmoatError) return new Map();
    throw error;
  }
}

function describeAudit(audit: Record<string, unknown>): string {
  const rating = (partner: string, key: string) => {
    const risk = risks.find((known) => known === mappingOf(audit[key]).risk);
    // No scan can show that a skill is safe, so that word is not passed on.
    return risk && `${partner}: ${risk === 'safe' ? 'no risk found' : `${risk} risk`}`;
  };
  const { alerts } = mappingOf(audit.socket);
  return [
    rating('Gen', 'ath'),
    typeof alerts === 'number' && `Socket: ${count(alerts, 'alert')}`,
    rating('Snyk', 'snyk'),
  ]
    .filter(Boolean)
    .join(', ');
}
