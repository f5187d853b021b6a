import type { SkillPage, SkillVersion } from '../../../../src/protocol/directory.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { Callout } from '../../components/badge.tsx';
import { Link } from '../../components/link.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { versionLink } from './version-link.ts';

/** What must be read before anything else about this version. */
export function Warnings({ skill }: { skill: SkillPage }) {
  const { name, version, currentVersion, status, verdict, warning } = skill;
  const isGrave = status === 'revoked' || verdict === 'block';
  const current = currentVersion !== null && currentVersion !== version && (
    <Link to={pages.skill(name)}>See v{currentVersion}, the current version</Link>
  );
  return (
    <>
      {(warning || current) && (
        <Callout
          tone={isGrave ? 'bad' : warning ? 'warning' : 'info'}
          title={<Plain text={warning ?? 'This is not the current version.'} />}
        >
          {current}
        </Callout>
      )}
      <EarlierDecisions skill={skill} />
      <Forbidden skill={skill} />
    </>
  );
}

/** Revocations that nothing has made up for yet, and the rejections of these same files. */
export function EarlierDecisions({ skill: { status, revokedSince, sameFiles } }: { skill: SkillPage }) {
  const rejected = status === 'pending' ? sameFiles.filter((other) => other.status === 'rejected') : [];
  return (
    <>
      {revokedSince.length > 0 && (
        <Callout tone="warning" title="If you have a revoked version installed, update or remove it.">
          <Reasons versions={revokedSince} />
        </Callout>
      )}
      {rejected.length > 0 && (
        <Callout tone="warning" title="These files were rejected before.">
          <Reasons versions={rejected} />
        </Callout>
      )}
    </>
  );
}

function Reasons({ versions }: { versions: SkillVersion[] }) {
  return versions.map((other) => (
    <p key={other.version}>
      <Link {...versionLink(other)}>v{other.version}</Link> was {other.status} by{' '}
      <Plain text={`${other.decision?.by.name}: ${other.decision?.reason}`} />
    </p>
  ));
}

export function Forbidden({ skill: { forbidden } }: { skill: SkillPage }) {
  return (
    forbidden.length > 0 && (
      <Callout tone="warning" title="The team's policy will refuse to install it.">
        <Plain text={forbidden.join('\n')} />
      </Callout>
    )
  );
}
