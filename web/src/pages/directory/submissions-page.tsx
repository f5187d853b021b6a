import { Send } from 'lucide-react';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Link } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge, VersionState } from '../../skill/verdict.tsx';
import { versionLink } from '../skill/version-link.ts';
import { SubmitButton } from './submit-button.tsx';

export function SubmissionsPage() {
  const { me } = useSession();
  return (
    <Page
      title="My submissions"
      about="What you have sent to the directory, newest first, and what became of it."
      actions={<SubmitButton />}
    >
      <PagedTable
        label="My submissions"
        query={usePages('listScans', { query: { submittedBy: me!.id } })}
        rowKey={({ name, version }) => `${name}@${version}`}
        columns={[
          {
            header: 'Skill',
            kind: 'main',
            cell: (row) => (
              <Titled
                title={
                  <>
                    <Link {...versionLink(row)}>{row.name}</Link> <small>v{row.version}</small>
                  </>
                }
              >
                {row.decision?.reason && <Plain text={`${row.decision.by.name}: ${row.decision.reason}`} />}
              </Titled>
            ),
          },
          { header: 'Scan', kind: 'badge', cell: ({ verdict }) => <LevelBadge level={verdict} /> },
          { header: 'Status', kind: 'badge', cell: ({ status }) => <VersionState status={status} /> },
          { header: 'Submitted', cell: ({ submittedAt }) => <Time at={submittedAt} /> },
        ]}
        empty={
          <Empty icon={Send} title="You have submitted nothing yet">
            Submit a skill here, or with <code>skillmoat publish --team</code>.
          </Empty>
        }
      />
    </Page>
  );
}
