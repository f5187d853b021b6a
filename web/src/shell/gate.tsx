import { useRouter } from '@tanstack/react-router';
import { Lock } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { pages } from '../../../src/protocol/pages.ts';
import { admits, useSession, type PageAccess } from '../api/session.ts';
import { Page } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';

/** Shows a page to those who may open it. A visitor signs in first, and then comes back. */
export function Gate({ access, children }: { access: PageAccess; children: ReactNode }) {
  const session = useSession();
  if (admits(session, access)) return children;
  if (!session.me) return <ToSignIn />;
  return (
    <Page title="Admins only">
      <Empty icon={Lock} title="Only an admin may open this page">
        Ask one of your team's admins if you need something from it.
      </Empty>
    </Page>
  );
}

function ToSignIn() {
  const router = useRouter();
  useEffect(() => {
    const { pathname, href } = router.latestLocation;
    if (pathname === pages.signIn) return;
    void router.navigate({ to: pages.signIn, search: { next: href === '/' ? undefined : href }, replace: true });
  }, [router]);
  return null;
}
