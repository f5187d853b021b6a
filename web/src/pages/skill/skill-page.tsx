import './skill.css';
import { Fragment, type ReactNode } from 'react';
import type { SkillPage as Skill } from '../../../../src/protocol/directory.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge } from '../../components/badge.tsx';
import { counted, oneOf, usePathParams, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { FileBrowser } from '../../skill/file-browser.tsx';
import { Report } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge, VersionState } from '../../skill/verdict.tsx';
import { SubmitButton } from '../directory/submit-button.tsx';
import { Decisions } from './decisions.tsx';
import { Overview } from './overview.tsx';
import { Removal } from './removal.tsx';
import { Reviews } from './reviews.tsx';
import { Usage } from './usage.tsx';
import { placesIn, tabNames } from './version-link.ts';
import { Versions } from './versions.tsx';
import { Warnings } from './warnings.tsx';

type TabName = (typeof tabNames)[number];

const parent = { label: 'Directory', to: '/' };

const views: Record<
  TabName,
  { label: string; View: (props: { skill: Skill }) => ReactNode; count?: (skill: Skill) => number }
> = {
  overview: { label: 'Overview', View: Overview },
  report: {
    label: 'Report',
    View: ({ skill }) => <Report report={skill.report} linkTo={placesIn(skill)} />,
    count: ({ report }) => report.findings.length,
  },
  files: { label: 'Files', View: Files, count: ({ fileCount }) => fileCount },
  versions: { label: 'Versions', View: Versions },
  usage: { label: 'Usage', View: Usage },
  reviews: { label: 'Reviews', View: Reviews, count: ({ rating }) => rating.count },
};

export function SkillPage() {
  const { name } = usePathParams<'name'>();
  const { me, isAdmin } = useSession();
  const search = useSearchValues();
  const version = counted(search.version);
  const query = useApi('getSkill', { params: { name }, query: { version } });
  const skill = query.data;
  const offered: readonly TabName[] = skill?.purged ? ['versions', 'usage', 'reviews'] : tabNames;
  const tab = oneOf(offered, search.tab) ?? offered[0]!;
  const { View } = views[tab];

  return (
    <Page
      parent={parent}
      title={name}
      badges={
        skill && (
          <>
            <Badge>v{skill.version}</Badge>
            <LevelBadge level={skill.verdict} />
            <VersionState status={skill.status} />
          </>
        )
      }
      about={
        skill && (
          <span className="clamped">
            <Plain text={skill.description} />
          </span>
        )
      }
      actions={
        skill && (
          <Fragment key={skill.version}>
            {(isAdmin || me?.id === skill.owner.id) && <SubmitButton versionOf={name} />}
            <Removal skill={skill} />
            <Decisions skill={skill} />
          </Fragment>
        )
      }
    >
      <Loaded query={query}>
        {(shown) => (
          <>
            <Warnings skill={shown} />
            <Tabs
              label="Views of this skill"
              tabs={offered.map((each) => ({
                label: views[each].label,
                count: views[each].count?.(shown),
                to: pages.skill(name),
                search: { version, tab: each === 'overview' ? undefined : each },
                current: each === tab,
              }))}
            />
            <View skill={shown} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Files({ skill: { name, version, report } }: { skill: Skill }) {
  return (
    <FileBrowser
      files={report.files}
      findings={report.findings}
      read={(path) => api.getSkillFile({ params: { name, version }, query: { path } })}
    />
  );
}
