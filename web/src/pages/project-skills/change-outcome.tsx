import type { SkillChange } from '../../../../src/protocol/link/skills.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { Callout } from '../../components/badge.tsx';
import { PullRequestLink } from '../runs/run-parts.tsx';

export function ChangeOutcome({ change: { action, name, pullRequest } }: { change: SkillChange }) {
  const skill = oneLine(name);
  if (action === 'unchanged') return <Callout tone="info" title={`Nothing changed: ${skill} is up to date.`} />;
  if (!pullRequest) return <Callout tone="good" title={`${skill} is ${action}.`} />;
  return (
    <Callout tone="good" title={<PullRequestLink {...pullRequest}>Pull request #{pullRequest.number}</PullRequestLink>}>
      It is open, from <code>{oneLine(pullRequest.branch)}</code>. Once it is merged, {skill} is {action}.
    </Callout>
  );
}
