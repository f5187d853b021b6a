import { useState } from 'react';
import { useApi } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Callout } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Link } from '../components/link.tsx';

/** Tells each member that machines report, on every page, until they have read it. */
export function InventoryNotice() {
  const { me } = useSession();
  const key = `inventory-notice ${me?.id}`;
  const [isRead, setRead] = useState(() => stored(() => localStorage.getItem(key) !== null));
  const { data } = useApi('getInventorySettings', {}, { enabled: me !== null && !isRead });
  if (isRead || !data?.enabled) return null;
  const dismiss = () => {
    setRead(true);
    stored(() => localStorage.setItem(key, ''));
  };
  return (
    <aside className="inventory-notice">
      <Callout tone="info" title="Your signed-in machines report their skills and guard status to the team's admins.">
        <div className="row">
          <Link to="/inventory">See what they have sent</Link>
          <Button tone="quiet" onClick={dismiss}>
            Got it
          </Button>
        </div>
      </Callout>
    </aside>
  );
}

/** A browser may refuse its storage, and the notice then comes again. */
function stored<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
