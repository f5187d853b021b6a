import { Plus, Server } from 'lucide-react';
import { oneLine } from '../../../../src/text/printable.ts';
import { listSome, shellWord } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { Badge } from '../../components/badge.tsx';
import { Copyable } from '../../components/copyable.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { TextField } from '../../components/form.tsx';
import { Page } from '../../components/page.tsx';
import { RevokeButton } from '../../components/revoke-button.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { RunnerStatus } from './runner-status.tsx';

export function RunnersPage() {
  return (
    <Page
      title="Runners"
      about="The machines that fetch, scan and run skills. Each has limits that this server cannot loosen."
      actions={<PairButton />}
    >
      <PagedTable
        label="Runners"
        query={usePages('listRunners', {}, { refetchInterval: 3000 })}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Runner',
            kind: 'main',
            cell: ({ name, builtIn, version, folders, adminsOnly }) => (
              <Titled
                title={
                  <>
                    <Plain text={name} /> {version && <small>{oneLine(version, 30)}</small>}
                    {builtIn && <Badge>started by the server</Badge>}
                  </>
                }
              >
                {folders.length > 0 && <Plain text={`Projects in ${listSome(folders, 3)}`} />}
                {adminsOnly && (
                  <p>
                    <Plain
                      text={`Takes runs only from admins, since ${adminsOnly}. Pair a separate runner for everyone else.`}
                    />
                  </p>
                )}
              </Titled>
            ),
          },
          { header: 'Status', kind: 'badge', cell: (runner) => <RunnerStatus runner={runner} /> },
          {
            header: 'Profiles',
            cell: ({ profiles }) =>
              oneLine(
                listSome(
                  profiles.map(({ name }) => name),
                  3,
                ),
                60,
              ) || 'none',
          },
          {
            header: 'Highest mode',
            cell: ({ maxPermissionMode }) => maxPermissionMode && <code>{maxPermissionMode}</code>,
          },
          {
            header: 'Last seen',
            cell: ({ status, lastSeenAt }) =>
              status === 'online' ? 'now' : lastSeenAt ? <Time at={lastSeenAt} /> : 'never',
          },
          {
            header: 'Actions',
            kind: 'actions',
            cell: ({ id, name, builtIn, status }) =>
              !(builtIn && status === 'online') && (
                <RevokeButton name={name} revoke={() => api.deleteRunner({ params: { runnerId: id } })}>
                  Its unfinished runs fail, and it stops their agents{' '}
                  {status === 'online'
                    ? 'now'
                    : 'when it next connects; until then they may go on and open pull requests'}
                  . Its projects stay, and wait for another runner.
                </RevokeButton>
              ),
          },
        ]}
        empty={
          <Empty icon={Server} title="No runner is paired">
            Pair the machine that has your repositories and your coding agent.
          </Empty>
        }
      />
    </Page>
  );
}

function PairButton() {
  return (
    <DialogButton
      button={{ tone: 'primary', icon: Plus, children: 'Pair a runner' }}
      title="Pair a runner"
      submit="Create code"
      action={({ optional }) => api.createPairingCode({ body: { name: optional('name') } })}
      result={({ url, code }) => (
        <>
          <p>
            Run this on the machine, in the folder that holds its repositories. The code works once, for ten minutes,
            and is not shown again.
          </p>
          <Copyable
            command
            what="the command"
            text={`skillmoat runner --url ${shellWord(url)} --code ${shellWord(code)}`}
          />
        </>
      )}
    >
      <TextField label="Name (optional)" hint="By default, the machine's own name." name="name" maxLength={100} />
    </DialogButton>
  );
}
