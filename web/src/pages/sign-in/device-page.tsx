import './sign-in.css';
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
  const [approved, setApproved] = useState<boolean>();
  const decide = (approve: boolean) =>
    api.decideDeviceLogin({ params, body: { approve } }).then(() => setApproved(approve));

  if (approved !== undefined)
    return (
      <Page title={approved ? 'The device is signed in' : 'The device was turned away'}>
        <p role="status">
          {approved ? (
            <>
              Go back to your terminal. You can revoke this login under <Link to="/tokens">Tokens</Link>.
            </>
          ) : (
            'It got no token.'
          )}
        </p>
      </Page>
    );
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
