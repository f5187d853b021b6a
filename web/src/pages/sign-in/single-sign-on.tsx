import './sign-in.css';
import { Building2 } from 'lucide-react';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { ActionButton } from '../../components/button.tsx';
import { ownPath } from '../../shell/load-afresh.ts';

/** The provider's button, above a form for a password. Nothing, if the server has no provider. */
export function SingleSignOn({ next }: { next?: string }) {
  const { singleSignOn } = useSession().site;
  const start = async () => location.assign((await api.startSingleSignOn({ body: { next: ownPath(next) } })).url);
  return (
    singleSignOn && (
      <>
        <ActionButton icon={Building2} action={start}>
          Continue with {singleSignOn}
        </ActionButton>
        <small className="divider">or use a password</small>
      </>
    )
  );
}
