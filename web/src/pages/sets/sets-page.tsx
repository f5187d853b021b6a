import { Boxes, Plus, Trash2 } from 'lucide-react';
import { pages } from '../../../../src/protocol/pages.ts';
import type { SkillSet } from '../../../../src/protocol/sets.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Link } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Table, Titled } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { SetFields, termsOf } from './set-fields.tsx';

export function SetsPage() {
  const { isAdmin } = useSession();
  return (
    <Page
      title="Sets"
      about={
        <>
          Skills of the directory that go together. <code>skillmoat provision</code> installs your sets on a machine and
          brings them up to date.
        </>
      }
      actions={isAdmin && <CreateButton />}
    >
      <Loaded query={useApi('listSets', {})}>
        {({ items }) => (
          <Table
            label="Sets"
            rows={items}
            rowKey={({ name }) => name}
            columns={[
              { header: 'Set', kind: 'main', cell: (set) => <Contents set={set} /> },
              { header: 'For', cell: (set) => <Plain text={audienceOf(set)} /> },
              {
                header: 'Kind',
                kind: 'badge',
                cell: ({ required, isTaken }) => (
                  <Badge tone={required ? 'info' : isTaken ? 'good' : 'neutral'}>
                    {required ? 'required' : isTaken ? 'taken' : 'optional'}
                  </Badge>
                ),
              },
              {
                header: 'Actions',
                kind: 'actions',
                cell: (set) => (
                  <>
                    {set.isOffered && !set.required && <ChoiceButton set={set} />}
                    {isAdmin && <AdminButtons set={set} />}
                  </>
                ),
              },
            ]}
            empty={
              <Empty icon={Boxes} title={isAdmin ? 'There are no sets' : 'No set is for you'}>
                {isAdmin && 'With a set, a new colleague has the right skills after signing in and one command.'}
              </Empty>
            }
          />
        )}
      </Loaded>
    </Page>
  );
}

function audienceOf({ everyone, groups, projects }: SkillSet): string {
  const parts = [...groups.map((name) => `group ${name}`), ...projects.map(({ name }) => `project ${name}`)];
  return everyone ? 'everyone' : parts.join(', ') || 'nobody';
}

function Contents({ set: { name, description, skills } }: { set: SkillSet }) {
  return (
    <>
      <Titled title={<strong>{name}</strong>}>{description && <Plain text={description} />}</Titled>
      <div className="row">
        {skills.map((skill) => (
          <span key={skill.name}>
            <Link to={pages.skill(skill.name)}>{skill.name}</Link>{' '}
            {skill.version === null && <Badge tone="warning">no approved version</Badge>}
          </span>
        ))}
      </div>
    </>
  );
}

function ChoiceButton({ set: { name, isTaken } }: { set: SkillSet }) {
  const verb = isTaken ? 'Leave' : 'Take';
  return (
    <ActionButton
      aria-label={`${verb} ${name}`}
      action={() => api.chooseSet({ params: { name }, body: { taken: !isTaken } })}
      done={`Your next skillmoat provision ${isTaken ? 'removes' : 'installs'} ${name}.`}
    >
      {verb}
    </ActionButton>
  );
}

function CreateButton() {
  return (
    <DialogButton
      button={{ tone: 'primary', icon: Plus, children: 'New set' }}
      title="New set"
      submit="Create"
      action={(values) => api.createSet({ body: { name: values.text('name').trim(), ...termsOf(values) } })}
      done={({ name }) => `Created ${name}.`}
    >
      <SetFields />
    </DialogButton>
  );
}

function AdminButtons({ set }: { set: SkillSet }) {
  const { name } = set;
  return (
    <>
      <DialogButton
        button={{ children: 'Edit', 'aria-label': `Edit ${name}` }}
        title={`Edit ${name}`}
        submit="Save"
        action={(values) =>
          api.updateSet({ params: { name }, body: { ...termsOf(values), updatedAt: values.text('updatedAt') } })
        }
        done={`Saved ${name}.`}
      >
        <SetFields set={set} />
      </DialogButton>
      <DialogButton
        button={{ tone: 'quiet', icon: Trash2, 'aria-label': `Delete ${name}` }}
        title={`Delete ${name}?`}
        submit="Delete"
        danger
        action={() => api.deleteSet({ params: { name } })}
        done={`Deleted ${name}.`}
      >
        <p>
          The next <code>skillmoat provision</code> on each machine removes the skills that only this set put there,
          unless someone has edited them. They stay in the directory.
        </p>
      </DialogButton>
    </>
  );
}
