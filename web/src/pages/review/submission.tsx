import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { count, formatBytes } from '../../../../src/text/wording.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import { Link } from '../../components/link.tsx';
import { Part } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { Report } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge } from '../../skill/verdict.tsx';
import { Changes } from '../skill/changes.tsx';
import { Decisions } from '../skill/decisions.tsx';
import { Evaluations } from '../skill/evaluations.tsx';
import { Provenance } from '../skill/provenance.tsx';
import { AuthorsSignature } from '../skill/signers.tsx';
import { placesIn, versionLink } from '../skill/version-link.ts';
import { EarlierDecisions, Forbidden } from '../skill/warnings.tsx';

/** One version as a reviewer sees it. It may have been decided on since the link was made, or while it is open. */
export function Submission({ name, version, onDecided }: { name: string; version?: number; onDecided: () => void }) {
  return (
    <article className="page">
      <Loaded query={useApi('getSkill', { params: { name }, query: { version } })}>
        {(skill) => (
          <>
            <div className="page-head">
              <div className="page-title">
                <h2>
                  {name} <span className="soft">v{skill.version}</span>
                </h2>
                <LevelBadge level={skill.verdict} />
              </div>
              <p className="page-about">
                <span className="clamped">
                  <Plain text={skill.description} />
                </span>
                <Link {...versionLink(skill, 'files')}>
                  Browse {count(skill.fileCount, 'file')}, {formatBytes(skill.size)}
                </Link>
              </p>
              <div className="page-actions row">
                {skill.status === 'pending' && <Decisions skill={skill} onDecided={onDecided} />}
              </div>
            </div>
            {skill.status === 'pending' ? <Evidence skill={skill} /> : <Decided skill={skill} />}
          </>
        )}
      </Loaded>
    </article>
  );
}

function Evidence({ skill }: { skill: SkillPage }) {
  // With no current version, the diff below is already against the revoked one.
  const revoked = skill.revokedSince.find(({ purged }) => !purged && skill.currentVersion !== null);
  return (
    <>
      <EarlierDecisions skill={skill} />
      <Forbidden skill={skill} />
      <AuthorsSignature skill={skill} />
      <Provenance skill={skill} />
      <Report report={skill.report} linkTo={placesIn(skill)} />
      <Evaluations skill={skill} />
      <Part title="Changes">
        <Changes skill={skill} />
      </Part>
      {revoked && (
        <Part title={`Changes since the revoked v${revoked.version}`}>
          <Changes skill={skill} from={revoked.version} />
        </Part>
      )}
    </>
  );
}

function Decided({ skill }: { skill: SkillPage }) {
  const { status, decision } = skill;
  return (
    <Callout tone="info" title={<Plain text={`This version was ${status} by ${decision?.by.name ?? 'an admin'}.`} />}>
      {decision?.reason && (
        <p>
          <Plain text={decision.reason} />
        </p>
      )}
      <Link {...versionLink(skill)}>Open its page</Link>
    </Callout>
  );
}
