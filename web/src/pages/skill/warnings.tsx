import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { Callout } from '../../components/badge.tsx';
import { Link } from '../../components/link.tsx';
import { Plain } from '../../skill/revealed.tsx';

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
          title={<Plain text={warning ?? 'This is an older version.'} />}
        >
          {current}
        </Callout>
      )}
      <Forbidden skill={skill} />
    </>
  );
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
