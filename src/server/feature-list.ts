import { accountFeature } from './account/handlers.ts';
import { auditFeature } from './audit/handlers.ts';
import { budgetFeature } from './budgets/handlers.ts';
import { directoryFeature } from './directory/handlers.ts';
import { evaluationFeature } from './evaluations/handlers.ts';
import type { AnyFeature, Services } from './feature.ts';
import { inventoryFeature } from './inventory/handlers.ts';
import { memberFeature } from './members/handlers.ts';
import { projectSkillFeature } from './project-skills/handlers.ts';
import { projectFeature } from './projects/handlers.ts';
import { retentionFeature } from './retention/handlers.ts';
import { runnerFeature } from './runners/handlers.ts';
import { runFeature } from './runs/handlers.ts';
import { scheduleFeature } from './schedules/handlers.ts';
import { setFeature } from './sets/handlers.ts';
import { settingFeature } from './settings/handlers.ts';
import { signInFeature } from './sign-in/handlers.ts';
import { signingFeature } from './signing/handlers.ts';
import { systemFeature } from './system/handlers.ts';
import { tokenFeature } from './tokens/handlers.ts';
import { triggerFeature } from './triggers/handlers.ts';
import { upstreamFeature } from './upstreams/handlers.ts';
import { webhookFeature } from './webhooks/handlers.ts';

/** They start in this order. */
export const features: ((services: Services) => AnyFeature)[] = [
  systemFeature,
  signInFeature,
  memberFeature,
  tokenFeature,
  auditFeature,
  settingFeature,
  accountFeature,
  directoryFeature,
  setFeature,
  signingFeature,
  evaluationFeature,
  runnerFeature,
  projectFeature,
  projectSkillFeature,
  runFeature,
  budgetFeature,
  scheduleFeature,
  triggerFeature,
  inventoryFeature,
  webhookFeature,
  retentionFeature,
  upstreamFeature,
];
