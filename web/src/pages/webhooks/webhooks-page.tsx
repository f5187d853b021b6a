import { Pencil, Plus, Trash2, Webhook as WebhookIcon } from 'lucide-react';
import { SkillmoatError } from '../../../../src/error.ts';
import type { Webhook } from '../../../../src/protocol/webhooks.ts';
import { count } from '../../../../src/text/wording.ts';
import { api, queryClient } from '../../api/client.ts';
import { useApi, usePages } from '../../api/queries.ts';
import { Status } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { Copyable } from '../../components/copyable.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Link, useSearchValues, useSetSearch } from '../../components/link.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { PagedTable, Table, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { eventLabels, WebhookFields, webhookFrom } from './webhook-fields.tsx';

const live = { refetchInterval: 5000 };

export function WebhooksPage() {
  const query = useApi('listWebhooks', {}, live);
  const { webhook: chosenId } = useSearchValues();
  const chosen = query.data?.items.find(({ id }) => id === chosenId) ?? query.data?.items[0];
  return (
    <Page
      title="Webhooks"
      about="Tell a chat or a log system of submissions, revocations, budget alerts and violations."
      actions={<AddButton />}
    >
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label="Webhooks"
            rows={items}
            rowKey={({ id }) => id}
            columns={[
              {
                header: 'Webhook',
                kind: 'main',
                cell: ({ id, name, origin, events }) => (
                  <Titled
                    title={
                      <Link search={{ webhook: id }}>
                        <Plain text={name} />
                      </Link>
                    }
                  >
                    {origin} · {events.map((event) => eventLabels[event]).join(', ')}
                  </Titled>
                ),
              },
              { header: 'State', cell: (webhook) => <State {...webhook} /> },
              { header: 'Actions', kind: 'actions', cell: (webhook) => <Actions {...webhook} /> },
            ]}
            empty={<Empty icon={WebhookIcon} title="There is no webhook yet" />}
          />
        )}
      </Loaded>
      {chosen && <Deliveries key={chosen.id} {...chosen} />}
    </Page>
  );
}

function AddButton() {
  return (
    <DialogButton
      button={{ tone: 'primary', icon: Plus, children: 'Add webhook' }}
      title="Add a webhook"
      submit="Add webhook"
      action={(values) => api.createWebhook({ body: webhookFrom(values) })}
      result={({ secret }) => (
        <>
          <p>Each request is signed with this secret. A log system can check that; it is shown only now.</p>
          <Copyable what="the secret" text={secret} />
        </>
      )}
    >
      <WebhookFields />
    </DialogButton>
  );
}

function State({ enabled, problem, pending, failed }: Webhook) {
  if (!enabled) return <Status tone="neutral">Off</Status>;
  const lost = failed > 0 && `${count(failed, 'delivery', 'deliveries')} given up`;
  const notes = [problem, pending > 0 && `${pending} waiting`, lost].filter(Boolean).join('; ');
  return (
    <Titled title={<Status tone={problem ? 'bad' : lost ? 'warning' : 'good'}>{problem ? 'Failing' : 'On'}</Status>}>
      {notes && <Plain text={notes} />}
    </Titled>
  );
}

function Actions(webhook: Webhook) {
  const { id: webhookId, name } = webhook;
  const params = { webhookId };
  const setSearch = useSetSearch();
  const test = async () => {
    setSearch({ webhook: webhookId });
    const { problem } = await api.testWebhook({ params });
    if (!problem) return;
    await queryClient.invalidateQueries();
    throw new SkillmoatError('webhook_failed', `the test failed: ${problem}`);
  };
  return (
    <>
      <ActionButton action={test} done="The test was delivered.">
        Send a test
      </ActionButton>
      <DialogButton
        button={{ tone: 'quiet', icon: Pencil, 'aria-label': `Edit ${name}` }}
        title="Edit the webhook"
        submit="Save"
        action={({ changesIn }) => api.updateWebhook({ params, body: changesIn(webhookFrom) })}
        done="Saved the webhook."
      >
        <WebhookFields webhook={webhook} />
      </DialogButton>
      <DialogButton
        button={{ tone: 'quiet', icon: Trash2, 'aria-label': `Delete ${name}` }}
        title="Delete the webhook?"
        submit="Delete"
        danger
        action={() => api.deleteWebhook({ params })}
        done="Deleted the webhook."
      >
        <p>What it has not delivered yet goes with it.</p>
      </DialogButton>
    </>
  );
}

const tones = { delivered: 'good', pending: 'warning', failed: 'bad' } as const;

function Deliveries({ id: webhookId, name, pending, failed }: Webhook) {
  const params = { webhookId };
  return (
    <Part
      title={`Deliveries to ${name}`}
      actions={
        pending + failed > 0 && (
          <ActionButton action={() => api.retryWebhook({ params })} done="Trying again.">
            Try again now
          </ActionButton>
        )
      }
    >
      <PagedTable
        label="Deliveries"
        query={usePages('listWebhookDeliveries', { params }, live)}
        rowKey={({ id }) => id}
        columns={[
          { header: 'When', cell: ({ at }) => <Time at={at} /> },
          {
            header: 'Event',
            kind: 'main',
            cell: ({ text, problem }) => (
              <Titled title={<Plain text={text} />}>{problem && <Plain text={problem} />}</Titled>
            ),
          },
          { header: 'Status', kind: 'badge', cell: ({ status }) => <Status tone={tones[status]}>{status}</Status> },
          { header: 'Attempts', kind: 'number', cell: ({ attempts }) => attempts },
          { header: 'Next', cell: ({ nextAt }) => nextAt && <Time at={nextAt} /> },
        ]}
        empty={<Empty icon={WebhookIcon} title="Nothing has happened yet that it tells of" />}
      />
    </Part>
  );
}
