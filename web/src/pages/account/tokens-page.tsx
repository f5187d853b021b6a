import { KeyRound, Plus } from 'lucide-react';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Copyable } from '../../components/copyable.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { SelectField, TextField } from '../../components/form.tsx';
import { useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { RevokeButton } from '../../components/revoke-button.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

const never = <span className="soft">never</span>;

export function TokensPage() {
  const { isAdmin, site } = useSession();
  const ofAll = useSearchValues().owner === 'everyone' && isAdmin;
  const tabs = [
    { label: 'Mine', search: { owner: undefined }, current: !ofAll },
    { label: "Everyone's", search: { owner: 'everyone' }, current: ofAll },
  ];
  return (
    <Page
      title="Tokens"
      about="A token lets a program act as its owner. The server keeps only its hash."
      actions={<CreateButton />}
    >
      <div className="stack">
        {isAdmin && <Tabs label="Whose tokens" look="segments" tabs={tabs} />}
        <PagedTable
          label="Tokens"
          query={usePages('listTokens', { query: { owner: ofAll ? 'everyone' : 'me' } })}
          rowKey={({ id }) => id}
          columns={[
            {
              header: 'Token',
              kind: 'main',
              cell: ({ name, prefix }) => (
                <Titled
                  title={
                    <>
                      <Plain text={name} /> <small className="mono">{prefix}…</small>
                    </>
                  }
                />
              ),
            },
            ofAll && { header: 'Owner', cell: ({ owner }) => <Plain text={owner.name} /> },
            { header: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
            { header: 'Last used', cell: ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : never) },
            { header: 'Expires', cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : never) },
            {
              header: 'Actions',
              kind: 'actions',
              cell: ({ id, name }) => (
                <RevokeButton name={name} revoke={() => api.revokeToken({ params: { tokenId: id } })}>
                  Whatever uses it is signed out at once.
                </RevokeButton>
              ),
            },
          ]}
          empty={
            <Empty icon={KeyRound} title="There are no tokens">
              Create one for CI, or sign in from a terminal:
              <Copyable command what="the command" text={`skillmoat login ${site.url}`} />
            </Empty>
          }
        />
      </div>
    </Page>
  );
}

function CreateButton() {
  return (
    <DialogButton
      button={{ tone: 'primary', icon: Plus, children: 'New token' }}
      title="New token"
      submit="Create"
      action={({ text, number }) => api.createToken({ body: { name: text('name'), expiresInDays: number('days') } })}
      result={({ token }) => (
        <>
          <p>
            Copy it now: it is not shown again. The command reads it from <code>SKILLMOAT_TOKEN</code>.
          </p>
          <Copyable what="the token" text={token} />
        </>
      )}
    >
      <TextField
        label="Name"
        hint="What will use it, such as the name of a CI job."
        name="name"
        maxLength={100}
        autoComplete="off"
        required
      />
      <SelectField
        label="Expires"
        name="days"
        defaultValue={90}
        choices={{ 7: 'In 7 days', 30: 'In 30 days', 90: 'In 90 days', 365: 'In a year', '': 'Never' }}
      />
    </DialogButton>
  );
}
