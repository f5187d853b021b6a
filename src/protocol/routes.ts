import { accountRoutes } from './account.ts';
import { auditRoutes } from './audit.ts';
import { budgetRoutes } from './budgets.ts';
import { directoryRoutes } from './directory.ts';
import { discoveryRoutes } from './discovery.ts';
import { evaluationRoutes } from './evaluation.ts';
import { inventoryRoutes } from './inventory.ts';
import { linkRoutes } from './link/routes.ts';
import { memberRoutes } from './members.ts';
import { popularityRoutes } from './popularity.ts';
import { projectSkillRoutes } from './project-skills.ts';
import { projectRoutes } from './projects.ts';
import { retentionRoutes } from './retention.ts';
import { runnerRoutes } from './runners.ts';
import { runRoutes } from './runs.ts';
import { scheduleRoutes } from './schedules.ts';
import { setRoutes } from './sets.ts';
import { settingRoutes } from './settings.ts';
import { signInRoutes } from './sign-in.ts';
import { signingRoutes } from './signing.ts';
import { systemRoutes } from './system.ts';
import { tokenRoutes } from './tokens.ts';
import { triggerRoutes } from './triggers.ts';
import { upstreamRoutes } from './upstreams.ts';
import { webhookRoutes } from './webhooks.ts';

/** The whole API. */
export const routes = {
  ...systemRoutes,
  ...signInRoutes,
  ...memberRoutes,
  ...tokenRoutes,
  ...auditRoutes,
  ...settingRoutes,
  ...retentionRoutes,
  ...webhookRoutes,
  ...inventoryRoutes,
  ...accountRoutes,
  ...directoryRoutes,
  ...signingRoutes,
  ...upstreamRoutes,
  ...popularityRoutes,
  ...evaluationRoutes,
  ...discoveryRoutes,
  ...setRoutes,
  ...linkRoutes,
  ...runnerRoutes,
  ...projectRoutes,
  ...projectSkillRoutes,
  ...runRoutes,
  ...budgetRoutes,
  ...scheduleRoutes,
  ...triggerRoutes,
};

export type Routes = typeof routes;
