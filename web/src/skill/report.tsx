import { TriangleAlert } from 'lucide-react';
import './report.css';
import { useState, type ReactNode } from 'react';
import { gravestFirst } from '../../../src/grant/level.ts';
import type { ScanReport } from '../../../src/protocol/report.ts';
import {
  capabilityStatements,
  nothingMore,
  shownItems,
  summarise,
  type Described,
  type Item,
  type Statement,
} from '../../../src/review/wording/statements.ts';
import { groupBy } from '../../../src/text/order.ts';
import { rules } from '../../../src/vet/rules.ts';
import { Link } from '../components/link.tsx';
import { Part } from '../components/page.tsx';
import { Prose } from '../components/wording.tsx';
import { Plain } from './revealed.tsx';
import { LevelBadge, levelLooks } from './verdict.tsx';

interface Place {
  file: string;
  line: number;
}

/** Where a place in a file can be read, as for `Link`. Without it places are plain text. */
export type LinkTo = (place: Place) => Pick<Parameters<typeof Link>[0], 'to' | 'search'>;

type Finding = ScanReport['findings'][number];

/** What a skill does, worst first, and then what the scan found. `of` names it, where a page has several. */
export function Report({
  report,
  linkTo,
  of,
}: {
  report: Described & Pick<ScanReport, 'findings'>;
  linkTo?: LinkTo;
  of?: string;
}) {
  return (
    <>
      <Part title={`What ${of ?? 'it'} does`}>
        <div className="panel panel-body stack">
          <Summary described={report} linkTo={linkTo} />
          {report.capabilities.length > 0 && (
            <details>
              <summary>Every capability</summary>
              <Statements statements={capabilityStatements({ capabilities: report.capabilities })} linkTo={linkTo} />
            </details>
          )}
        </div>
      </Part>
      <Part title={of ? `Findings of ${of}` : 'Findings'}>
        <Findings findings={report.findings} linkTo={linkTo} />
      </Part>
    </>
  );
}

/** The sentences that a person decides on. Minor ones are left out. */
export function Summary({ described, linkTo }: { described: Described; linkTo?: LinkTo }) {
  const statements = summarise(described).filter(({ weight }) => weight !== 'minor');
  return statements.length > 0 ? (
    <Statements statements={statements} linkTo={linkTo} />
  ) : (
    <p className="soft">{nothingMore}.</p>
  );
}

/** Some capabilities, such as those that a version gains, with none left out. */
export function Capabilities({ capabilities }: Pick<Described, 'capabilities'>) {
  return <Statements statements={capabilityStatements({ capabilities }, true)} />;
}

function Statements({ statements, linkTo }: { statements: Statement[]; linkTo?: LinkTo }) {
  return (
    <ul className="statements">
      {statements.map((statement) => {
        const { lead, weight, finding, items } = statement;
        const tone = finding ? levelLooks[finding.level].tone : weight === 'grave' ? 'warning' : undefined;
        return (
          <li key={`${finding?.level} ${lead}`} data-tone={tone}>
            <span className="statement-lead">
              {tone && <TriangleAlert role="img" aria-label="Take care:" />}
              <Prose text={lead} />
            </span>
            <Some className="chips" items={items} most={shownItems(statement)}>
              {(item) => <Chip {...item} linkTo={linkTo} />}
            </Some>
          </li>
        );
      })}
    </ul>
  );
}

function Chip({ text, file, line, linkTo }: Item & { linkTo?: LinkTo }) {
  const chip = (
    <code className="chip">
      <Plain text={text} />
    </code>
  );
  return linkTo && file && line ? <Link {...linkTo({ file, line })}>{chip}</Link> : chip;
}

/** One group for each rule and level, gravest first. */
export function groupFindings(findings: readonly Finding[]) {
  return Array.from(
    groupBy(gravestFirst(findings), ({ level, rule }) => `${level} ${rule}`),
    ([key, found]) => {
      const { level, rule } = found[0];
      return { key, level, rule, found, about: rules[rule], title: rules[rule]?.title ?? rule };
    },
  );
}

export function Findings({ findings, linkTo }: { findings: Finding[]; linkTo?: LinkTo }) {
  if (findings.length === 0)
    return (
      <p className="panel panel-body soft">None. A scan shows what a skill can do, not what it is for: read it too.</p>
    );
  return (
    <ul className="findings panel">
      {groupFindings(findings).map(({ key, level, rule, found, about, title }) => (
        <li key={key} data-tone={levelLooks[level].tone}>
          <div className="row">
            <LevelBadge level={level} />
            <strong>
              <Prose text={title} />
            </strong>
            <code className="soft">{rule}</code>
          </div>
          <Some className="places" items={found} most={5}>
            {({ file, line, message }) => {
              const place = (
                <code>
                  <Plain text={file} />:{line}
                </code>
              );
              return (
                <>
                  {linkTo ? <Link {...linkTo({ file, line })}>{place}</Link> : place} <Plain text={message} />
                </>
              );
            }}
          </Some>
          {about && (
            <small>
              <Prose text={`${about.why} ${about.advice}`} />
            </small>
          )}
        </li>
      ))}
    </ul>
  );
}

interface SomeProps<Each> {
  className: string;
  items: Each[];
  most: number;
  children: (item: Each) => ReactNode;
}

/** The first few of a list, with a button for the rest. */
function Some<Each>({ className, items, most, children }: SomeProps<Each>) {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <ul className={className}>
      {(showsAll ? items : items.slice(0, most)).map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {items.length > most && (
        <li>
          <button type="button" className="some" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `${items.length - most} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
