import './review.css';
import { Inbox } from 'lucide-react';
import type { SkillVersion } from '../../../../src/protocol/directory.ts';
import { count, formatBytes } from '../../../../src/text/wording.ts';
import { useApi } from '../../api/queries.ts';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Time } from '../../components/time.tsx';
import { Report } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge } from '../../skill/verdict.tsx';
import { Changes } from '../skill/changes.tsx';
import { Decisions } from '../skill/decisions.tsx';
import { placesIn, versionLink } from '../skill/version-link.ts';
import { Forbidden } from '../skill/warnings.tsx';
import { useQueue } from './queue.tsx';

const keyOf = ({ name, version }: SkillVersion) => `${name}@${version}`;

export function ReviewPage() {
  const { skill: chosen } = useSearchValues();
  return (
    <Page title="Review queue" about="Versions that nobody can install until an admin approves them, oldest first.">
      <Loaded query={useQueue()}>
        {(queue) => {
          const shown = queue.find((each) => keyOf(each) === chosen) ?? queue[0];
          if (!shown)
            return (
              <Empty icon={Inbox} title="Nothing waits for review">
                What members submit, here or with <code>skillmoat publish</code>, arrives on this page.
              </Empty>
            );
          return (
            <div className="review">
              <nav className="panel" aria-label="Pending versions">
                {queue.map((each) => (
                  <Link key={keyOf(each)} search={{ skill: keyOf(each) }} current={each === shown}>
                    <strong>
                      {each.name} <small>v{each.version}</small>
                    </strong>
                    <LevelBadge level={each.verdict} />
                    <small>
                      <Plain text={each.submittedBy.name} />, <Time at={each.submittedAt} />
                    </small>
                  </Link>
                ))}
              </nav>
              <Submission key={keyOf(shown)} pending={shown} />
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Submission({ pending }: { pending: SkillVersion }) {
  const { name, version, description, fileCount, size } = pending;
  const page = useApi('getSkill', { params: { name }, query: { version } });
  // Opening it may have scanned it again.
  const { verdict } = page.data ?? pending;
  return (
    <article className="page">
      <div className="page-head">
        <div className="page-title">
          <h2>
            {name} <span className="soft">v{version}</span>
          </h2>
          <LevelBadge level={verdict} />
        </div>
        <p className="page-about">
          <span className="clamped">
            <Plain text={description} />
          </span>
          <Link {...versionLink(pending, 'files')}>
            Browse {count(fileCount, 'file')}, {formatBytes(size)}
          </Link>
        </p>
        <div className="page-actions row">
          <Decisions skill={{ ...pending, verdict }} />
        </div>
      </div>
      <Loaded query={page}>
        {(skill) => (
          <>
            <Forbidden skill={skill} />
            <Report report={skill.report} linkTo={placesIn(skill)} />
            <Part title="Changes">
              <Changes skill={skill} />
            </Part>
          </>
        )}
      </Loaded>
    </article>
  );
}
