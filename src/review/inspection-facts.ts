import { count, formatBytes } from '../text/wording.ts';
import type { Inspection } from './inspect.ts';
import type { RepositoryFacts } from './repository-facts.ts';
import { inheritedInWords } from './wording/licence.ts';
import { signatureInWords } from './wording/signature.ts';

/** Where a skill comes from and what it declares, as labelled lines for the terminal and the HTML review. */
export function inspectionFacts(inspection: Inspection): [label: string, text: string][] {
  const { source, ref, skillPath, commit, version, digest, files, allowedTools, undeclaredTools, repository } =
    inspection;
  const size = formatBytes(files.reduce((sum, file) => sum + file.size, 0));
  const facts: [string, string | undefined][] = [
    ['source', `${source}${ref && ref !== commit ? `#${ref}` : ''}`],
    ['path', skillPath],
    ['commit', commit],
    ['version', version ?? inspection.release.version],
    ['licence', inspection.release.license ?? inheritedInWords(inspection) ?? 'none given'],
    ['signature', signatureInWords(inspection.signature)],
    ['digest', digest],
    ['size', `${count(files.length, 'file')}, ${size}`],
    ...(repository ? repositoryLines(repository) : []),
    ['allowed-tools', allowedTools ? allowedTools.join(', ') || 'none: read-only' : 'not declared'],
    ['also needs', undeclaredTools.join(', ')],
    ...inspection.warnings.map((warning): [string, string] => ['warning', warning]),
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

function repositoryLines(facts: RepositoryFacts): [string, string][] {
  const { owner, ownerType, ageDays, pushedAt, maintainers, openIssues, stars, archived, movedTo } = facts;
  const notes = [
    ageDays !== undefined && `${ageDays < 730 ? count(ageDays, 'day') : count(Math.floor(ageDays / 365), 'year')} old`,
    pushedAt && `last push ${pushedAt.slice(0, 10)}`,
    openIssues !== undefined && count(openIssues, 'open issue or pull request', 'open issues and pull requests'),
    stars !== undefined && count(stars, 'star'),
    archived && 'archived',
    movedTo && `moved to ${movedTo}`,
  ];
  return [
    ['owner', `${owner} (${ownerType})`],
    ['repository', notes.filter(Boolean).join(', ')],
    ['maintainers', maintainers.join(', ')],
  ];
}
