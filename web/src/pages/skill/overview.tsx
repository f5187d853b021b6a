import { Download } from 'lucide-react';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { pathOf } from '../../../../src/protocol/route.ts';
import { routes } from '../../../../src/protocol/routes.ts';
import { parseManifest } from '../../../../src/skill/manifest/manifest.ts';
import { splitFrontmatter } from '../../../../src/skill/manifest/split.ts';
import { releaseOf } from '../../../../src/skill/release.ts';
import { count, formatBytes } from '../../../../src/text/wording.ts';
import { useSession } from '../../api/session.ts';
import { Copyable } from '../../components/copyable.tsx';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Facts, Part } from '../../components/page.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Time } from '../../components/time.tsx';
import { formatNumber, Prose } from '../../components/wording.tsx';
import { Source } from '../../skill/lines.tsx';
import { Markdown } from '../../skill/markdown.tsx';
import { groupFindings, Summary } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge, verdictMeanings } from '../../skill/verdict.tsx';
import { Evaluations } from './evaluations.tsx';
import { Provenance } from './provenance.tsx';
import { Signers } from './signers.tsx';
import { placesIn, versionLink } from './version-link.ts';

export function Overview({ skill }: { skill: SkillPage }) {
  const { report, rating, decision } = skill;
  const { license = skill.upstream?.licence ?? 'None given' } = releaseOf(parseManifest(skill.manifest), report);
  return (
    <div className="with-side overview">
      <div className="page">
        <Install skill={skill} />
        <Part title="Findings">
          <p className="soft">{verdictMeanings[skill.verdict]}</p>
          {report.findings.length > 0 && (
            <ul className="finding-titles">
              {groupFindings(report.findings).map(({ key, level, title }) => (
                <li key={key}>
                  <LevelBadge level={level} />
                  <Link {...versionLink(skill, 'report')}>
                    <Prose text={title} />
                  </Link>
                </li>
              ))}
            </ul>
          )}
        </Part>
        <Part title="What it does">
          <Summary described={{ capabilities: report.capabilities, files: report.files }} linkTo={placesIn(skill)} />
        </Part>
        <Evaluations skill={skill} />
        <Provenance skill={skill} />
        <Part title="About">
          <Facts
            facts={{
              Owner: <Plain text={skill.owner.name} />,
              Licence: <Plain text={license} />,
              Submitted: <Time at={skill.submittedAt} />,
              Approved: skill.status === 'approved' && decision && (
                <>
                  <Time at={decision.at} /> by <Plain text={decision.by.name} />
                </>
              ),
              'Signed by': <Signers skill={skill} />,
              Installs: formatNumber(skill.installs),
              Rating:
                rating.average !== null && `${rating.average.toFixed(1)} of 5, from ${count(rating.count, 'review')}`,
              Size: `${count(skill.fileCount, 'file')}, ${formatBytes(skill.size)}`,
              Digest: <code className="digest">{skill.digest}</code>,
            }}
          />
        </Part>
      </div>
      <Manifest skill={skill} />
    </div>
  );
}

/** The command installs the current version, so only that version's page shows it. */
function Install({ skill: { name, version, currentVersion, verdict } }: { skill: SkillPage }) {
  const { site, me } = useSession();
  if (version !== currentVersion || verdict === 'block') return null;
  const archive = (
    <a className="archive" href={pathOf(routes.downloadSkill, { params: { name, version } })} download>
      <Download /> Download
    </a>
  );
  return (
    <Part title="Install" actions={archive}>
      <Copyable
        command
        what="the install command"
        text={`skillmoat add ${me ? `team:${name}` : site.url + pages.skill(name)}`}
      />
      {me && (
        <small>
          On a new machine, first <Link to="/account">sign in from its terminal</Link>.
        </small>
      )}
    </Part>
  );
}

function Manifest({ skill }: { skill: SkillPage }) {
  const { manifest, report } = skill;
  const isRaw = useSearchValues().view === 'raw';
  const { frontmatter, body } = splitFrontmatter(manifest);
  const tabs = [
    { label: 'Rendered', search: { view: undefined }, current: !isRaw },
    { label: 'Raw', search: { view: 'raw' }, current: isRaw },
  ];
  return (
    <section className="panel manifest" aria-label="SKILL.md">
      <div className="panel-head">
        <code>SKILL.md</code>
        <div className="end">
          <Tabs label="Show SKILL.md" look="segments" tabs={tabs} />
        </div>
      </div>
      {isRaw ? (
        <Source text={manifest} findings={report.findings.filter(({ file }) => file === 'SKILL.md')} />
      ) : (
        <>
          <pre className="frontmatter">
            <Plain text={frontmatter ?? ''} />
          </pre>
          <Markdown
            text={body}
            files={{ paths: new Set(report.files.map(({ path }) => path)), linkTo: placesIn(skill) }}
          />
        </>
      )}
    </section>
  );
}
