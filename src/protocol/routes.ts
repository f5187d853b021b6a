import { accountRoutes } from './account.ts';
import { auditRoutes } from './audit.ts';
import { directoryRoutes } from './directory.ts';
import { discoveryRoutes } from './discovery.ts';
import { memberRoutes } from './members.ts';
import { popularityRoutes } from './popularity.ts';
import { settingRoutes } from './settings.ts';
import { signInRoutes } from './sign-in.ts';
import { systemRoutes } from './system.ts';
import { tokenRoutes } from './tokens.ts';

/** The whole API. */
export const routes = {
  ...systemRoutes,
  ...signInRoutes,
  ...memberRoutes,
  ...tokenRoutes,
  ...auditRoutes,
  ...settingRoutes,
  ...accountRoutes,
  ...directoryRoutes,
  ...popularityRoutes,
  ...discoveryRoutes,
};

export type Routes = typeof routes;
