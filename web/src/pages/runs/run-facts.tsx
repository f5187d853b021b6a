import type { Run } from '../../../../src/protocol/runs.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count, dollars } from '../../../../src/text/wording.ts';
import { Facts, Part } from '../../components/page.tsx';
import { formatNumber } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { costOf } from '../costs/money.ts';
import { Duration, PullRequestLink } from './run-parts.tsx';

export function RunFacts({ run }: { run: Run }) {
  const { id, request, usage, pullRequest, model, baseCommit, startedAt } = run;
  const cached = usage.cachedInputTokens > 0 ? `, ${formatNumber(usage.cachedInputTokens)} cached` : '';
  return (
    <Part title="Details">
      <div className="run-facts panel">
        {startedAt && (
          <Facts
            facts={{
              'Pull request': pullRequest && (
                <PullRequestLink {...pullRequest}>
                  #{pullRequest.number} {pullRequest.state}
                </PullRequestLink>
              ),
              Time: <Duration run={run} />,
              Cost: costOf(run),
              'Tokens in': formatNumber(usage.inputTokens) + cached,
              'Tokens out': formatNumber(usage.outputTokens),
            }}
          />
        )}
        <Facts
          facts={{
            Persona: oneLine(request.persona ?? ''),
            [request.skill ? 'Arguments' : 'Task']: request.arguments && (
              <code className="run-arguments">
                <Plain text={request.arguments} />
              </code>
            ),
            Profile: oneLine(run.profile ?? request.profile ?? ''),
            Model: oneLine(model ?? request.model ?? ''),
            Mode: request.permissionMode,
            Output: request.output === 'pr' ? 'Pull request' : 'Report and diff',
            Timeout: count(request.timeoutMinutes, 'minute'),
            'Cost cap': request.maxCostUsd && dollars(request.maxCostUsd),
            Scripts: oneLine(request.approvedScripts.map(({ path }) => path).join(', ')),
            Base: baseCommit && <code>{oneLine(baseCommit.slice(0, 12))}</code>,
            Run: <code>{id}</code>,
          }}
        />
      </div>
    </Part>
  );
}
