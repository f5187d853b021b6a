import { accountSubject } from './account/subject.ts';
import { auditSubject } from './audit/subject.ts';
import { budgetSubject } from './budgets/subject.ts';
import { directorySubject } from './directory/subject.ts';
import { memberSubject } from './members/subject.ts';
import { projectSkillSubject } from './project-skills/subject.ts';
import { projectSubject } from './projects/subject.ts';
import { runnerSubject } from './runners/subject.ts';
import { runSubject } from './runs/subject.ts';
import { scheduleSubject } from './schedules/subject.ts';
import { settingSubject } from './settings/subject.ts';
import { signInSubject } from './sign-in/subject.ts';
import type { AnySubject, Services } from './subject.ts';
import { systemSubject } from './system/subject.ts';
import { tokenSubject } from './tokens/subject.ts';
import { triggerSubject } from './triggers/subject.ts';

/** They start in this order. */
export const subjects: ((services: Services) => AnySubject)[] = [
  systemSubject,
  signInSubject,
  memberSubject,
  tokenSubject,
  auditSubject,
  settingSubject,
  accountSubject,
  directorySubject,
  runnerSubject,
  projectSubject,
  projectSkillSubject,
  runSubject,
  budgetSubject,
  scheduleSubject,
  triggerSubject,
];
