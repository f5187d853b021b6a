import { isLoopback } from '../../settings/team-credentials.ts';
import { parseSource } from '../../sources/kinds/registry.ts';
import type { GitSource } from '../../sources/source.ts';
import { oneLine } from '../../text/printable.ts';
import { readRunnerPolicy, refusedByRunner } from '../policy.ts';
import type { LocalRunner } from '../runner.ts';

/** What was typed, if it is a git repository on one of the runner's hosts. Nothing is fetched. */
export function allowedSource(runner: LocalRunner, typed: string): GitSource & { skill?: string } {
  const { sourceHosts } = readRunnerPolicy(runner);
  const source = parseSource(runner.context, typed.trim().replace(/^git@github\.com:/, ''));
  const url = source.kind === 'git' && URL.parse(source.url);
  const isPlain = url && url.href === source.url && !url.username && !url.password;
  const isEncrypted = url && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.href)));
  if (isPlain && isEncrypted && sourceHosts.includes(url.host)) return source;
  const message = `${oneLine(typed, 200)} is not a git repository on ${sourceHosts.join(' or ')}`;
  throw refusedByRunner(runner, 'source_not_allowed', message, 'sourceHosts');
}
