import { useLocation } from '@tanstack/react-router';
import { admits, useSession } from '../api/session.ts';
import { Link } from '../components/link.tsx';
import { pageRoutes } from './page-routes.ts';
import { navigationGroups } from './section.ts';

export function Navigation() {
  const session = useSession();
  const { pathname } = useLocation();
  const entries = pageRoutes
    .flatMap(({ path, access, navigation }) => (navigation && admits(session, access) ? { path, ...navigation } : []))
    .sort((a, b) => a.order - b.order);
  const isBelow = (path: string) => pathname === path || pathname.startsWith(`${path}/`);

  return (
    <nav aria-label="Main">
      {navigationGroups.map((group) => {
        const own = entries.filter((entry) => entry.group === group);
        return (
          own.length > 0 && (
            <div key={group}>
              <p aria-hidden>{group}</p>
              <ul aria-label={group}>
                {own.map(({ path, label, icon: Icon, alsoBelow = [], Badge }) => (
                  <li key={path}>
                    <Link to={path} current={[path, ...alsoBelow].some(isBelow)}>
                      <Icon /> {label} {Badge && <Badge />}
                    </Link>
                  </li>
                ))}
              </ul>
            </div>
          )
        );
      })}
    </nav>
  );
}
