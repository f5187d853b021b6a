import { verdictOf, type Verdict } from '../../../../src/grant/level.ts';
import type { Preview } from '../../../../src/protocol/link/skills.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { Callout } from '../../components/badge.tsx';
import { Report } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge } from '../../skill/verdict.tsx';

/** One approval covers the skill and those that come with it. */
export function verdictWithDependencies({ report, dependencies = [] }: Preview): Verdict {
  return verdictOf([{ report }, ...dependencies].flatMap((skill) => skill.report.findings));
}

export function Unmet({ preview: { unmet = [] } }: { preview: Preview }) {
  return (
    unmet.length > 0 && (
      <Callout tone="warning" title="Part of it will not work">
        <ul>
          {unmet.map((sentence) => (
            <li key={sentence}>
              <Plain text={sentence} />
            </li>
          ))}
        </ul>
      </Callout>
    )
  );
}

export function Dependencies({ preview: { dependencies = [] } }: { preview: Preview }) {
  return dependencies.map(({ name, report }) => (
    <details key={name} className="panel panel-body" open={report.verdict !== 'pass'}>
      <summary>
        It needs the skill {oneLine(name)}, which comes with it unless it is installed{' '}
        <LevelBadge level={report.verdict} />
      </summary>
      <div className="dependency stack">
        <Report report={report} of={oneLine(name)} />
      </div>
    </details>
  ));
}
