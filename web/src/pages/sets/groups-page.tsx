import { UserPlus, UsersRound, X } from 'lucide-react';
import { useId } from 'react';
import type { Group } from '../../../../src/protocol/sets.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { ActionButton } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { SelectField, TextField } from '../../components/form.tsx';
import { useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { LongTable } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { useMemberChoices } from '../projects/choices.ts';

export function GroupsPage() {
  const query = useApi('listGroups', {});
  const wanted = useSearchValues().q?.trim().toLowerCase() ?? '';
  return (
    <Page
      title="Groups"
      about="A set can be for a group. Those from single sign-on change each time their member signs in."
      actions={<AddButton groups={query.data?.items ?? []} />}
    >
      <div className="row">
        <SearchBox name="q" label="Group or member" shortcut />
      </div>
      <Loaded query={query}>
        {({ items }) => (
          <LongTable
            label="Groups"
            rows={memberships(items, wanted)}
            rowKey={({ group, id, via }) => `${via} ${id} ${group}`}
            columns={[
              { header: 'Group', cell: ({ group }) => <Plain text={group} /> },
              { header: 'Member', kind: 'main', cell: ({ name }) => <Plain text={name} /> },
              { header: 'Added by', cell: ({ via }) => (via === 'sso' ? 'single sign-on' : 'an admin') },
              {
                header: 'Actions',
                kind: 'actions',
                cell: ({ group, id: userId, name, via }) =>
                  via === 'admin' && (
                    <ActionButton
                      tone="quiet"
                      icon={X}
                      aria-label={`Take ${name} out of ${group}`}
                      action={() => api.removeFromGroup({ query: { group, userId } })}
                      done={`Took ${name} out of ${group}.`}
                    />
                  ),
              },
            ]}
            empty={
              <Empty icon={UsersRound} title={items.length > 0 ? 'No group or member matches' : 'There are no groups'}>
                Add a member to one, or set <code>SKILLMOAT_OIDC_GROUPS_CLAIM</code> to take them from single sign-on.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Page>
  );
}

function memberships(groups: Group[], wanted: string) {
  return groups
    .flatMap(({ name: group, members }) => members.map((member) => ({ group, ...member })))
    .filter(({ group, name }) => [group, name].some((text) => text.toLowerCase().includes(wanted)));
}

function AddButton({ groups }: { groups: Group[] }) {
  const suggestions = useId();
  const people = useMemberChoices() ?? [];
  return (
    <DialogButton
      button={{ tone: 'primary', icon: UserPlus, children: 'Add to a group' }}
      title="Add to a group"
      submit="Add"
      action={({ text }) => api.addToGroup({ body: { group: text('group'), userId: text('userId') } })}
      done="Added."
    >
      <TextField
        label="Group"
        hint="A new name makes a new group."
        name="group"
        list={suggestions}
        maxLength={200}
        required
      />
      <datalist id={suggestions}>
        {groups.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <SelectField label="Member" name="userId" choices={[['', 'Choose someone'], ...people]} required />
    </DialogButton>
  );
}
