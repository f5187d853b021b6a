import './evaluations.css';
import { findAdapter } from '../../../../src/agents/registry.ts';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import type { AttachedEvaluation, Estimate } from '../../../../src/protocol/evaluation.ts';
import { comparisonRows, outcomeInWords, percent, scoreInWords } from '../../../../src/review/wording/evaluation.ts';
import { count } from '../../../../src/text/wording.ts';
import { usePages } from '../../api/queries.ts';
import { Badge } from '../../components/badge.tsx';
import { Part } from '../../components/page.tsx';
import { Paged } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

/** What members measured for exactly this version's files. */
export function Evaluations({ skill: { name, version } }: { skill: SkillPage }) {
  return (
    <Part title="Evaluations">
      <Paged query={usePages('listEvaluations', { params: { name, version } })}>
        {(evaluations) =>
          evaluations.length === 0 ? (
            <p className="soft">
              None yet. Run <code>skillmoat eval</code> before <code>skillmoat publish --team</code> to attach one.
            </p>
          ) : (
            <>
              {evaluations.map((each) => (
                <Evaluation key={JSON.stringify([each.ranBy.id, each.agent, each.model])} evaluation={each} />
              ))}
              <small>
                Each was run on its sender's machine, and the server cannot check it. Ranges are 95% intervals.
              </small>
            </>
          )
        }
      </Paged>
    </Part>
  );
}

function Evaluation({
  evaluation: { agent, model, against, repeat, ranAt, ranBy, summary },
}: {
  evaluation: AttachedEvaluation;
}) {
  const sides = [summary.withSkill, summary.baseline].filter((side) => side !== null);
  return (
    <div className="evaluation">
      <p>
        <Badge tone={summary.passed ? 'good' : summary.undecided ? 'warning' : 'bad'}>{outcomeInWords(summary)}</Badge>{' '}
        {scoreInWords(summary)}
      </p>
      <p>
        <Plain text={summary.conclusion} />
      </p>
      <dl>
        {comparisonRows(summary, against !== null).map(([side, rate, tokens, time, cost], index) => (
          <div key={side}>
            <dt>{side}</dt>
            <dd>
              {rate}
              {sides[index] && <RateBar rate={sides[index].passRate} isBaseline={index > 0} />}
              <small>{[`${tokens} tokens`, time, cost].filter(Boolean).join(' · ')} a run</small>
            </dd>
          </div>
        ))}
      </dl>
      <small>
        <Plain text={`Run by ${ranBy.name} in ${findAdapter(agent)?.name ?? agent}${model ? ` on ${model}` : ''}`} />,{' '}
        {count(repeat, 'run')} each, <Time at={ranAt} />
      </small>
    </div>
  );
}

function RateBar({ rate: { value, low, high }, isBaseline }: { rate: Estimate; isBaseline: boolean }) {
  return (
    <svg aria-hidden="true" data-baseline={isBaseline || undefined}>
      <rect className="track" width="100%" height="8" />
      <rect className="value" width={percent(Math.max(value, 0))} height="8" />
      <line x1={percent(low)} x2={percent(high)} y1="4" y2="4" />
    </svg>
  );
}
