import { useQuery } from '@tanstack/react-query';
import { createRootRoute, createRoute, createRouter, Outlet } from '@tanstack/react-router';
import { Compass } from 'lucide-react';
import { queryClient } from '../api/client.ts';
import { SessionContext, sessionQuery, useSessionQuery } from '../api/session.ts';
import { Link, searchText } from '../components/link.tsx';
import { Page } from '../components/page.tsx';
import { Empty, Failure, Loaded, Loading } from '../components/states.tsx';
import { Toasts } from '../components/toasts.tsx';
import { BareFrame, Frame } from './frame.tsx';
import { Gate } from './gate.tsx';
import { pageRoutes } from './page-routes.ts';
import type { PageRoute } from './section.ts';

const root = createRootRoute({ component: Root });
const framed = createRoute({ getParentRoute: () => root, id: 'framed', component: Frame });
const bare = createRoute({ getParentRoute: () => root, id: 'bare', component: BareFrame });
const missing = createRoute({ getParentRoute: () => framed, path: '$', component: Missing });

export const router = createRouter({
  routeTree: root.addChildren([
    framed.addChildren([...pageRoutes.filter((page) => !page.bare).map(routeOf), missing]),
    bare.addChildren(pageRoutes.filter((page) => page.bare).map(routeOf)),
  ]),
  // Values stay text: the default would read a search for "1e3" as a number.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch: searchText,
  scrollRestoration: true,
  defaultErrorComponent: ({ error }) => <Failure error={error} retry={() => location.reload()} />,
});

/** Reads the session and the first page's script side by side, so that the page can be drawn in one go. */
export async function prepareFirstPage(): Promise<void> {
  const { fullPath } = router.matchRoutes(router.latestLocation).at(-1)!;
  const page = pageRoutes.find(({ path }) => path === fullPath);
  await Promise.all([
    queryClient.prefetchQuery(sessionQuery),
    page && queryClient.prefetchQuery(scriptQuery(page)),
    router.load(),
  ]);
}

function scriptQuery({ path, load }: PageRoute) {
  return { queryKey: ['page', path], queryFn: load, staleTime: 'static', gcTime: Infinity } as const;
}

function routeOf(page: PageRoute) {
  return createRoute({
    getParentRoute: () => (page.bare ? bare : framed),
    path: page.path,
    remountDeps: ({ params }) => params,
    component: () => (
      <Gate access={page.access}>
        <Content {...page} />
      </Gate>
    ),
  });
}

/** Not `lazy`: once React has shown a Suspense fallback, it holds the content back for 300 ms. */
function Content(page: PageRoute) {
  const { data: Shown, error } = useQuery(scriptQuery(page));
  if (error) return <Failure error={error} retry={() => location.reload()} />;
  return Shown ? <Shown /> : <Loading />;
}

function Root() {
  const query = useSessionQuery();
  if (!query.data)
    return (
      <main className="bare">
        <Loaded query={query}>{() => null}</Loaded>
      </main>
    );
  return (
    <SessionContext value={query.data}>
      <Outlet />
      <Toasts />
    </SessionContext>
  );
}

function Missing() {
  return (
    <Page title="Page not found">
      <Empty icon={Compass} title="There is no page at this address">
        <Link to="/">Go to the directory</Link>
      </Empty>
    </Page>
  );
}
