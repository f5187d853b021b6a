import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { Copyable } from '../../components/copyable.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { TextField } from '../../components/form.tsx';
import { Facts, Page, Part } from '../../components/page.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { NewPassword, RevokeTokens } from '../sign-in/new-password.tsx';

export function AccountPage() {
  const { me, site } = useSession();
  const { name, email, role, createdAt, projects } = me!;
  return (
    <Page title="Account">
      <div className="page narrow">
        <Part title="You" actions={<PasswordButton />}>
          <div className="panel panel-body">
            <Facts
              facts={{
                Name: <Plain text={name} />,
                Email: email,
                Role: role,
                Joined: <Time at={createdAt} />,
                Projects: projects.length > 0 && (
                  <Plain text={projects.map((project) => `${project.name} (${project.role})`).join(', ')} />
                ),
              }}
            />
          </div>
        </Part>
        <Part title="Sign in on a machine">
          <Copyable command what="the command" text={`skillmoat login ${site.url}`} />
          <small>It shows a code for you to approve here. This server runs Skillmoat {site.version}.</small>
        </Part>
      </div>
    </Page>
  );
}

function PasswordButton() {
  return (
    <DialogButton
      button={{ children: 'Change password' }}
      title="Change your password"
      submit="Change password"
      action={async ({ text, checked }) => {
        const body = { current: text('current'), password: text('password'), revokeTokens: checked('revokeTokens') };
        await api.changePassword({ body });
        return body.revokeTokens;
      }}
      done={(revoked) =>
        `Changed your password, and ended your other sessions. Your API tokens ${revoked ? 'are revoked' : 'still work'}.`
      }
    >
      <TextField label="Current password" name="current" type="password" autoComplete="current-password" required />
      <NewPassword label="New password" />
      <RevokeTokens />
    </DialogButton>
  );
}
