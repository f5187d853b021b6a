import { webhookEvents, type Webhook, type WebhookEvent } from '../../../../src/protocol/webhooks.ts';
import { Checkbox, SelectField, TextField, type Values } from '../../components/form.tsx';

export const eventLabels: Record<WebhookEvent, string> = {
  submission: 'Submissions',
  revocation: 'Revocations',
  budget: 'Budget alerts',
  violation: 'Violations',
};

const formats: Record<Webhook['format'], string> = {
  chat: "A chat: text in Slack's format",
  json: 'A log system: signed JSON',
};

export function WebhookFields({ webhook }: { webhook?: Webhook }) {
  return (
    <>
      <TextField label="Name" name="name" required maxLength={100} defaultValue={webhook?.name} />
      <TextField
        label="Address"
        hint={webhook ? 'Leave it blank to keep the present one.' : 'It is kept encrypted, and not shown again.'}
        name="url"
        type="url"
        required={!webhook}
        autoComplete="off"
        placeholder={webhook ? `${webhook.origin}/…` : 'https://'}
      />
      <SelectField label="Receiver" name="format" choices={formats} defaultValue={webhook?.format} />
      {webhookEvents.map((event) => (
        <Checkbox
          key={event}
          label={eventLabels[event]}
          name="events"
          value={event}
          defaultChecked={webhook?.events.includes(event) ?? true}
        />
      ))}
      <Checkbox label="Switched on" name="enabled" defaultChecked={webhook?.enabled ?? true} />
    </>
  );
}

export function webhookFrom({ text, all, checked }: Values) {
  const [format, events] = [text('format') as Webhook['format'], all('events') as WebhookEvent[]];
  return { name: text('name'), url: text('url'), format, events, enabled: checked('enabled') };
}
