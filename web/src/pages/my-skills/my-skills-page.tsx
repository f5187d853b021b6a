import { FolderLock } from 'lucide-react';
import { formatBytes } from '../../../../src/text/wording.ts';
import { usePages } from '../../api/queries.ts';
import { Copyable } from '../../components/copyable.tsx';
import { Link } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { PushButton } from './push-button.tsx';

export function MySkillsPage() {
  return (
    <Page
      title="My skills"
      about={
        <>
          Private to you, and encrypted. <code>skillmoat provision</code> puts them on any machine.
        </>
      }
      actions={<PushButton />}
    >
      <PagedTable
        label="My skills"
        query={usePages('listAccountSkills', {})}
        rowKey={({ name }) => name}
        columns={[
          {
            header: 'Skill',
            kind: 'main',
            cell: ({ name, version, description }) => (
              <Titled
                title={
                  <>
                    <Link to={`/my-skills/${name}`}>{name}</Link> <small>v{version}</small>
                  </>
                }
              >
                <Plain text={description} />
              </Titled>
            ),
          },
          { header: 'Files', kind: 'number', cell: ({ fileCount }) => fileCount },
          { header: 'Size', kind: 'number', cell: ({ size }) => formatBytes(size) },
          { header: 'Updated', cell: ({ createdAt }) => <Time at={createdAt} /> },
        ]}
        empty={
          <Empty icon={FolderLock} title="You have no skills here yet">
            Upload a folder, or bring in all that are on your machine:
            <Copyable command what="the command" text="skillmoat account sync" />
          </Empty>
        }
      />
    </Page>
  );
}
