import { useLocation } from '@tanstack/react-router';
import { hasCode } from '../../../../src/error.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { Form, TextField, type Values } from '../../components/form.tsx';
import { Link } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { loadAfresh } from '../../shell/load-afresh.ts';
import { NewPassword, RevokeTokens } from './new-password.tsx';
import { SingleSignOn } from './single-sign-on.tsx';

const wordings = {
  'first-admin': { title: 'Set up this server', about: 'You will be its first admin.', submit: 'Create account' },
  invitation: { title: 'Join your team', about: 'You were invited to this server.', submit: 'Join' },
  password: { title: 'Choose a password', about: 'It replaces any that you had.', submit: 'Set password' },
};

export function JoinPage() {
  const token = useLocation().hash;
  const link = useApi('readLink', { body: { token } }, { staleTime: 'static' });
  const join = async ({ text, optional, checked }: Values) => {
    await api.useLink({
      body: {
        token,
        password: text('password'),
        name: optional('name'),
        email: optional('email'),
        revokeTokens: checked('revokeTokens'),
      },
    });
    return loadAfresh();
  };

  if (hasCode(link.error, 'link_expired', 'invalid_request'))
    return (
      <Page title="This link no longer works">
        <p>
          It was used, withdrawn or has expired. Ask an admin for a new one, or <Link to={pages.signIn}>sign in</Link>.
        </p>
      </Page>
    );
  return (
    <Loaded query={link}>
      {({ kind, email }) => (
        <Page title={wordings[kind].title} about={wordings[kind].about}>
          {kind === 'invitation' && <SingleSignOn />}
          <Form submit={wordings[kind].submit} action={join}>
            {email ? (
              <TextField label="Email" autoComplete="username" value={email} readOnly />
            ) : (
              <TextField label="Email" name="email" type="email" autoComplete="username" required />
            )}
            {kind !== 'password' && <TextField label="Name" name="name" autoComplete="name" maxLength={100} required />}
            <NewPassword label="Password" />
            {kind === 'password' && <RevokeTokens />}
          </Form>
        </Page>
      )}
    </Loaded>
  );
}
