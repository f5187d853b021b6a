import './provenance.css';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { isSameSource, lostSigner, upstreamLabel } from '../../../../src/protocol/provenance.ts';
import { Callout } from '../../components/badge.tsx';
import { Link } from '../../components/link.tsx';
import { Facts, Part } from '../../components/page.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { upstreamFacts } from '../../skill/upstream.tsx';

/** Where a version was copied from, and the skills that are installed with it. */
export function Provenance({ skill }: { skill: SkillPage }) {
  const { upstream, currentUpstream, licenceFiles, needs, status, submittedBy } = skill;
  const leavesSource = status === 'pending' && currentUpstream && !isSameSource(upstream, currentUpstream);
  const signerBefore = lostSigner(currentUpstream, upstream);
  return (
    <>
      {status === 'pending' && signerBefore && (
        <Callout
          tone="warning"
          title={<Plain text={`Unlike the current version, it was not signed by ${signerBefore}.`} />}
        />
      )}
      {leavesSource && (
        <Callout
          tone="warning"
          title={<Plain text={`The current version is from ${upstreamLabel(currentUpstream)}.`} />}
        >
          {upstream
            ? 'This one names another source, which will be followed once it is approved.'
            : 'This one names no source. Once it is approved, changes there are no longer followed.'}
        </Callout>
      )}
      {upstream && (
        <Part title="Where it came from">
          <Facts facts={upstreamFacts(upstream)} />
          <small>
            <Plain text={`As ${submittedBy.name}'s machine reported it.`} /> The server has scanned the files, and has
            not checked where they came from.
          </small>
        </Part>
      )}
      {licenceFiles.length > 0 && (
        <Part title="Licence of its source">
          {licenceFiles.map(({ path, text }, at) => (
            <details key={at} className="licence-file">
              <summary>
                <Plain text={path} />
              </summary>
              <pre>
                <Plain text={text} />
              </pre>
            </details>
          ))}
          <small>It is kept beside the skill's files. Pass it on with any copy that leaves the team.</small>
        </Part>
      )}
      {needs.length > 0 && (
        <Part title="Skills that it needs">
          <ul className="finding-titles">
            {needs.map(({ name, currentVersion }) => (
              <li key={name}>
                <Link to={pages.skill(name)}>{name}</Link>
                <span className="soft">
                  {currentVersion === null
                    ? 'has no approved version, so it is not installed with it'
                    : `v${currentVersion} is installed with it`}
                </span>
              </li>
            ))}
          </ul>
        </Part>
      )}
    </>
  );
}
