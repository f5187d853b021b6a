import './report.css';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { capabilityKinds, type Capability } from '../../../src/grant/capability.ts';
import { isSensitive } from '../../../src/grant/sensitive.ts';
import { verbs } from '../../../src/grant/verbs.ts';
import { describeAct } from '../../../src/programs/acts.ts';
import type { ScanReport } from '../../../src/protocol/report.ts';
import { groupBy } from '../../../src/text/order.ts';
import { rules } from '../../../src/vet/rules.ts';
import { Link } from '../components/link.tsx';
import { Facts, Part } from '../components/page.tsx';
import { Prose } from '../components/wording.tsx';
import { Plain } from './revealed.tsx';
import { gravestFirst, LevelBadge, levelLooks } from './verdict.tsx';

interface Place {
  file: string;
  line: number;
}

/** Where a place in a file can be read, as for `Link`. Without it places are plain text. */
export type LinkTo = (place: Place) => Pick<Parameters<typeof Link>[0], 'to' | 'search'>;

type Finding = ScanReport['findings'][number];

/** What a skill can do, and then what the scan found. */
export function Report({ report, linkTo }: { report: Pick<ScanReport, 'capabilities' | 'findings'>; linkTo?: LinkTo }) {
  return (
    <>
      <Part title="Capabilities">
        <div className="panel panel-body">
          <Capabilities capabilities={report.capabilities} linkTo={linkTo} />
        </div>
      </Part>
      <Part title="Findings">
        <Findings findings={report.findings} linkTo={linkTo} />
      </Part>
    </>
  );
}

interface CapabilitiesProps {
  capabilities: (Capability & Partial<Place>)[];
  linkTo?: LinkTo;
  /** How many of a kind are shown at first. Sensitive ones come first. */
  most?: number;
}

export function Capabilities({ capabilities, linkTo, most = 40 }: CapabilitiesProps) {
  if (capabilities.length === 0) return <p className="soft">None that the scan could see.</p>;
  const kinds = groupBy(capabilities, ({ kind }) => kind);
  const rows = capabilityKinds.map((kind) => {
    const all = kinds.get(kind)?.sort((a, b) => Number(isSensitive(b)) - Number(isSensitive(a)));
    const list = all && (
      <Some
        className={all.some(({ value }) => value.length > 28) ? 'chips long' : 'chips'}
        items={all}
        most={Math.max(most, all.filter(isSensitive).length)}
      >
        {(capability) => <Chip {...capability} linkTo={linkTo} />}
      </Some>
    );
    return [verbs[kind].replace(/^./, (first) => first.toUpperCase()), list] as const;
  });
  return <Facts facts={Object.fromEntries(rows)} />;
}

function Chip({ kind, value, commands, file, line, linkTo }: Capability & Partial<Place> & { linkTo?: LinkTo }) {
  const sensitive = isSensitive({ kind, value });
  const chip = (
    <code className="chip" data-tone={sensitive ? 'warning' : undefined}>
      {sensitive && <TriangleAlert role="img" aria-label="Sensitive:" />}
      <Plain text={kind === 'act' ? describeAct(value, commands) : value} />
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

interface SomeProps<Item> {
  className: string;
  items: Item[];
  most: number;
  children: (item: Item) => ReactNode;
}

/** The first few of a list, with a button for the rest. */
function Some<Item>({ className, items, most, children }: SomeProps<Item>) {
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
