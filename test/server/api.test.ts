import { describe } from 'vitest';
import { accountCases } from './api/account.cases.ts';
import { auditSearchCases } from './api/audit-search.cases.ts';
import { auditCases } from './api/audit.cases.ts';
import { directoryCases } from './api/directory.cases.ts';
import { discoveryCases } from './api/discovery.cases.ts';
import { memberCases } from './api/members.cases.ts';
import { popularityCases } from './api/popularity.cases.ts';
import { signInCases } from './api/sign-in.cases.ts';
import { systemCases } from './api/system.cases.ts';
import { tokenCases } from './api/tokens.cases.ts';
import { uploadCases } from './api/upload.cases.ts';
import { onEachEngine, sharedTeam } from './engines.ts';

onEachEngine((engine) => {
  const team = sharedTeam(engine);
  describe('the base', () => systemCases(team));
  describe('signing in', () => signInCases(team));
  describe('members', () => memberCases(team));
  describe('tokens', () => tokenCases(team));
  describe('the audit log', () => auditCases(team));
  describe('searching the audit log', () => auditSearchCases(team));
  describe('uploads', () => uploadCases(team));
  describe('account skills', () => accountCases(team));
  describe('the directory', () => directoryCases(team));
  describe('installs and reviews', () => popularityCases(team));
  describe('other tools', () => discoveryCases(team));
});
