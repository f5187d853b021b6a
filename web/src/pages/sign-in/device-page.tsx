import './sign-in.css';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { hasCode } from '../../../../src/error.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { Form, TextField } from '../../components/form.tsx';
import { Link, useSearchValues, useSetSearch } from '../../components/link.tsx';
import { Facts, Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

export function DevicePage() {
  const { code } = useSearchValues();
  return code ? <Decision key={code} code={code} /> : <AskForCode />;
}

function AskForCode({ unknown }: { unknown?: string }) {
  const setSearch = useSetSearch();
  return (
    <Page
      title="Sign in a device"
      about={
        <>
          Enter the code that <code>skillmoat login</code> shows.
        </>
      }
    >
      {unknown && (
        <Callout tone="bad" title="No login waits with that code.">
          Check it, or run the command again for a new one.
        </Callout>
      )}
      <Form submit="Continue" action={async ({ optional }) => setSearch({ code: optional('code') })}>
        <TextField
          label="Code"
          name="code"
          className="mono"
          defaultValue={unknown}
          autoComplete="off"
          autoCapitalize="characters"
          required
          autoFocus
        />
      </Form>
    </Page>
  );
}

function Decision({ code }: { code: string }) {
  const { me } = useSession();
  const params = { userCode: code };
  const request = useApi('getDeviceLogin', { params }, { staleTime: 'static' });
  const [isDecided, setDecided] = useState(false);
  const decide = (approve: boolean) =>
    api.decideDeviceLogin({ params, body: { approve } }).then(() => setDecided(true));

  if (isDecided) return <Outcome code={code} />;
  if (hasCode(request.error, 'not_found')) return <AskForCode unknown={code} />;
  return (
    <Loaded query={request}>
      {({ userCode, name, address, createdAt }) => (
        <Page
          title="Approve this device?"
          about="Only if you started this login yourself, and your terminal shows the same code."
        >
          <p className="user-code">{userCode}</p>
          <Facts
            facts={{
              Device: <Plain text={name} />,
              Address: address,
              Asked: <Time at={createdAt} />,
              'Acts as': me?.email,
            }}
          />
          <div className="form-buttons row">
            <ActionButton action={() => decide(false)}>Deny</ActionButton>
            <ActionButton tone="primary" action={() => decide(true)}>
              Approve
            </ActionButton>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

const outcomes = {
  approved: [
    'Waiting for the device',
    'You approved it. If the command is no longer running, no token is made: run it again.',
  ],
  collected: ['The device is signed in', 'Go back to your terminal.'],
  denied: ['The device was turned away', 'It got no token.'],
  expired: ['The device did not sign in', 'It never came for its token, so none was made. Run the command again.'],
} as const;

function Outcome({ code }: { code: string }) {
  const query = useQuery({
    queryKey: ['device outcome', code],
    queryFn: () => api.followDeviceLogin({ params: { userCode: code } }),
    // The server forgets a login soon after, so an outcome that is final is not read again.
    enabled: ({ state }) => (state.data?.status ?? 'approved') === 'approved',
    refetchInterval: 1000,
    refetchIntervalInBackground: true,
  });
  return (
    <Loaded query={query}>
      {({ status }) => (
        <Page title={outcomes[status][0]}>
          <p role="status">
            {outcomes[status][1]}{' '}
            {status === 'collected' && (
              <>
                You can revoke this login under <Link to="/tokens">Tokens</Link>.
              </>
            )}
          </p>
        </Page>
      )}
    </Loaded>
  );
}
