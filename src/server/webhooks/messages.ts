import type { WebhookDelivery, WebhookEvent } from '../../protocol/webhooks.ts';
import { oneLine } from '../../text/printable.ts';
import { dollars } from '../../text/wording.ts';

/** An entry of the audit log. */
export interface Happening {
  actor: string;
  action: string;
  target: string;
  details: Record<string, unknown>;
}

/** What a log system gets, apart from the delivery's id and time and the server's address. */
export interface Message extends Happening {
  event: WebhookDelivery['event'];
  /** One plain sentence. */
  text: string;
  /** The page that says more. */
  path: string;
}

type Wording = (happening: Happening) => [text: string, path: string];

const longestText = 500;

const revoked =
  (verb: string): Wording =>
  ({ actor, target, details }) => [`${actor} ${verb} ${target}: ${String(details.reason)}`, '/inventory?view=refused'];

/** The actions of the audit log that webhooks tell of. */
const told: Record<string, [WebhookEvent, Wording] | undefined> = {
  'directory.submit': [
    'submission',
    ({ actor, target, details }) => [
      `${actor} submitted ${target} for review. Its verdict is ${String(details.verdict)}.`,
      '/review',
    ],
  ],
  'directory.revoke': ['revocation', revoked('revoked')],
  'directory.purge': ['revocation', revoked('purged')],
  'budget.alert': [
    'budget',
    ({ target, details: { percent, spentUsd, limitUsd } }) => [
      `${Number(percent)}% of ${target} is spent: ${dollars(Number(spentUsd))} of ${dollars(Number(limitUsd))}.`,
      '/budgets',
    ],
  ],
  'inventory.violation': ['violation', violation],
};

export function messageFor(happening: Happening): Message | undefined {
  const [event, wording] = told[happening.action] ?? [];
  if (!event || !wording) return undefined;
  const [text, path] = wording(happening);
  return { event, text: oneLine(text, longestText), path, ...happening };
}

function violation({ actor, target, details }: Happening): ReturnType<Wording> {
  const { machineId, skills, total, unguarded } = details as {
    machineId: string;
    skills: { name: string; status: string }[];
    total: number;
    unguarded: string[];
  };
  const named = skills.slice(0, 3).map(({ name, status }) => `${name} (${status})`);
  const more = total > named.length ? ` and ${total - named.length} more` : '';
  const parts = [
    total > 0 && `has ${named.join(', ')}${more}`,
    unguarded.length > 0 && `no longer guards ${unguarded.join(', ')}`,
  ];
  return [`${target} of ${actor} ${parts.filter(Boolean).join(', and ')}.`, `/inventory/machines/${machineId}`];
}

const linesInChat = 10;
const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/**
 * One post for several messages. People's text is in each, so it goes in a code span: chats that take Slack's format
 * but always read Markdown find no link, mention or style there.
 */
export function chatPost(serverUrl: string, messages: Message[]): object {
  const inert = (text: string) => `\`${text.replaceAll('`', "'").replace(/[&<>]/g, (sign) => entities[sign]!)}\``;
  const lines = messages.slice(0, linesInChat).map(({ text, path }) => `${inert(text)} <${serverUrl}${path}|Open>`);
  if (messages.length > lines.length)
    lines.push(`and ${messages.length - lines.length} more <${serverUrl}/audit-log|Open>`);
  return { text: lines.join('\n'), parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false };
}
