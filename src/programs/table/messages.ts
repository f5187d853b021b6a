import type { Family } from '../program.ts';

/** Programs that send mail or chat messages. `network.ts` knows the same by the address of a request. */
export const messages: Family = {
  'mail mailx s-nail mutt neomutt': { valued: '-s -a -A -c -b -r -f', acts: { 'send-message': '-s, ... *@*' } },
  'sendmail msmtp ssmtp swaks sendemail': {
    hostOptions: '--server --host',
    ordinary: '--version|-bp',
    acts: { 'send-message': '...' },
  },
  'himalaya signal-cli imsg wacli telegram-cli ntfy': {
    acts: { 'send-message': '... send|reply|forward|publish|pub' },
  },
  'slackcat telegram-send apprise': { ordinary: '--version|--configure', acts: { 'send-message': '...' } },
  'slack slack-cli': {
    acts: { 'send-message': 'chat send|update, file upload', deploy: 'deploy', 'delete-remote': '... delete' },
  },
  twilio: { acts: { 'send-message': '*:messages:create|*:calls:create|email:send', 'delete-remote': '*:remove' } },
  'gws gog gam': {
    acts: {
      'send-message': '... send|+send|+reply|+forward',
      share: '... upload|+upload|share, ... permissions create',
      'delete-remote': '... delete|batchDelete|emptyTrash',
    },
  },
  'toot xurl bird': { acts: { 'send-message': 'post|tweet|reply|dm, -X=POST' }, valued: '-X' },
};
