import { accountSubject } from './account/subject.ts';
import { auditSubject } from './audit/subject.ts';
import { directorySubject } from './directory/subject.ts';
import { memberSubject } from './members/subject.ts';
import { settingSubject } from './settings/subject.ts';
import { signInSubject } from './sign-in/subject.ts';
import type { AnySubject, Services } from './subject.ts';
import { systemSubject } from './system/subject.ts';
import { tokenSubject } from './tokens/subject.ts';

/** They start in this order and stop in the reverse. */
export const subjects: ((services: Services) => AnySubject)[] = [
  systemSubject,
  signInSubject,
  memberSubject,
  tokenSubject,
  auditSubject,
  settingSubject,
  accountSubject,
  directorySubject,
];
