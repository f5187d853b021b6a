import { text } from 'node:stream/consumers';
import { login } from '../../team/login.ts';
import { oneLine } from '../../text/printable.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { tell } from '../terminal/output.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  usage: '[URL]',
  details:
    'Shows a code to approve in a browser, on this machine or another. The token is kept in credentials.json in\n' +
    "Skillmoat's settings folder, and is sent to this server alone. CI can set SKILLMOAT_URL and SKILLMOAT_TOKEN instead.",
  options: {
    token: { type: 'text', value: 'TOKEN', help: "Sign in with an API token; '-' reads it from standard input" },
    json,
  },
  run: async ({ context, args, flags }) =>
    login(context, {
      url: args[0],
      token: flags.token === '-' ? await text(process.stdin) : flags.token,
      onCode: ({ url, userCode }) =>
        tell(`Open ${style.cyan(oneLine(url))}\nand approve the login if it shows ${style.bold(oneLine(userCode))}`),
    }),
  async after({ signingKey }) {
    if (signingKey) tell(style.dim(`Its skills must be signed with the key ${signingKey}`));
    tell(`${style.cyan('hint:')} \`skillmoat provision\` installs your own skills and your team's sets`);
  },
  view: ({ url, email, role }) =>
    `${style.green('Signed in')} to ${url} as ${oneLine(email)}${role === 'admin' ? ', an admin' : ''}`,
});
