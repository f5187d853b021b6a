import { logout } from '../../team/login.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';

export const command = defineCommand({
  details:
    "Forgets the token and the team's policy. A token that `login` made is revoked; one given with --token stays valid.",
  options: { json },
  run: ({ context }) => logout(context),
  view: ({ url, revoked }) =>
    url ? `Signed out of ${url}${revoked ? ', and the token is revoked' : ''}` : 'You were not signed in',
});
