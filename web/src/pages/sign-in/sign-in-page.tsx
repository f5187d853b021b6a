import { useEffect } from 'react';
import type { SignOnFailure } from '../../../../src/protocol/sign-in.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { Form, TextField } from '../../components/form.tsx';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Loading } from '../../components/states.tsx';
import { Prose } from '../../components/wording.tsx';
import { loadAfresh } from '../../shell/load-afresh.ts';
import { SingleSignOn } from './single-sign-on.tsx';

const failures: Record<SignOnFailure, string> = {
  not_invited: 'Your address has no invitation. Ask an admin for one, or choose another account at the provider.',
  disabled: 'Your account here is disabled. Ask an admin.',
  no_email: 'The provider gave no email address for you. An admin must have it send the claim `email`.',
  unverified_email:
    'The provider does not vouch for your email address. Verify it there, or have an admin turn on the claim `email_verified` (in Entra ID, `xms_edov`).',
  denied: 'The sign-in was cancelled, or the provider has not given you this application.',
  expired: 'The sign-in took too long, or began in another browser. Try again.',
  unavailable: 'The provider does not answer. Try again in a moment.',
  misconfigured:
    "This server and the provider do not agree on their settings. An admin finds the cause in the server's log.",
};

export function SignInPage() {
  const { site, me } = useSession();
  const { next, error } = useSearchValues();
  const isSignedIn = me !== null;
  useEffect(() => {
    if (isSignedIn) void loadAfresh(next);
  }, [isSignedIn, next]);
  if (isSignedIn) return <Loading />;

  if (site.needsAdmin)
    return (
      <Page title="This server is new">
        <p>
          Open the one-time link that <code>skillmoat serve</code> printed when it started. It makes you the first
          admin.
        </p>
      </Page>
    );

  return (
    <Page title="Sign in">
      {error && (
        <Callout tone="bad" title="Single sign-on did not let you in.">
          <Prose
            text={Object.hasOwn(failures, error) ? failures[error as SignOnFailure] : 'Try again, or ask an admin.'}
          />
        </Callout>
      )}
      <SingleSignOn next={next} />
      <Form
        submit="Sign in"
        action={async ({ text }) => {
          await api.signIn({ body: { email: text('email'), password: text('password') } });
          return loadAfresh(next);
        }}
      >
        <TextField label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      </Form>
      <small>
        No account, or a lost password? Ask an admin for a link.{' '}
        {site.publicDirectory && <Link to="/">Browse the directory</Link>}
      </small>
    </Page>
  );
}
