import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { packagePath } from '../../src/package.ts';
import { tokenOf } from '../../test/support/server.ts';
import type { World } from './seed.ts';

/** The component of each page that a `section.ts` declares. */
export function declaredPages(): string[] {
  const folder = packagePath('web/src/pages');
  return readdirSync(folder).flatMap(
    (name) => readFileSync(join(folder, name, 'section.ts'), 'utf8').match(/(?<=\.tsx'\)\)\.)\w+/g) ?? [],
  );
}

/** For each page, its addresses by what sets them apart. */
export async function addressesOf({ team, busy }: World): Promise<Record<string, Record<string, string>>> {
  const project = `/projects/${busy}`;
  const invitation = await team.admin.api.createInvitation({ body: { email: 'joining@example.invalid' } });
  const { userCode } = await team.stranger.startDeviceLogin({ body: { name: 'laptop' } });
  const [finished] = (await team.admin.api.listRuns({ query: { projectId: busy, status: 'succeeded' } })).items;
  const tabs = ['overview', 'report', 'files', 'versions', 'usage', 'reviews'];
  return {
    SignInPage: { '': '/sign-in' },
    JoinPage: { '': `/join#${tokenOf(invitation.url)}` },
    DevicePage: { '': `/device?code=${userCode}` },
    DirectoryPage: { '': '/', search: '/?q=e', month: '/?period=month' },
    AuditsPage: { '': '/audits' },
    SkillPage: Object.fromEntries(tabs.map((tab) => [tab, `/skills/popular?tab=${tab}`])),
    ReviewPage: { '': '/review' },
    MySkillsPage: { '': '/my-skills' },
    MySkillPage: { '': '/my-skills/own' },
    TokensPage: { '': '/tokens?owner=everyone' },
    AccountPage: { '': '/account' },
    MembersPage: { '': '/members' },
    PolicyPage: { '': '/policy' },
    AuditLogPage: { '': '/audit-log', 'rare subject': '/audit-log?action=rare' },
    InventoryPage: { '': '/inventory' },
    HoldersPage: { '': '/inventory/skill?name=skill-1' },
    MachinePage: { '': `/inventory/machines/${(await team.admin.api.listMachines()).items[0].id}` },
    WebhooksPage: { '': '/webhooks' },
    RetentionPage: { '': '/retention' },
    RunnersPage: { '': '/runners' },
    ProjectsPage: { '': '/projects' },
    SkillsPage: { '': project },
    FindPage: { '': `${project}/find?q=pdf` },
    InspectPage: { '': `${project}/inspect?source=acme/skills` },
    SettingsPage: { '': `${project}/settings` },
    SchedulesPage: { '': `${project}/schedules` },
    TriggersPage: { '': `${project}/triggers` },
    RunsPage: { '': '/runs' },
    ProjectRunsPage: { '': `${project}/runs` },
    RunPage: { '': `${project}/runs/${finished.id}` },
    UsagePage: { '': '/usage' },
    BudgetsPage: { '': '/budgets' },
  };
}

/** From the start of a full load, with the scripts cached, until the page has its heading and nothing is loading. */
export async function timeToContent(page: Page, address: string) {
  await page.goto('about:blank');
  await page.goto(address, { waitUntil: 'commit' });
  const shown = await page.waitForFunction(() => {
    if (!document.querySelector('h1') || document.querySelector('[aria-busy=true]')) return undefined;
    // Reading the text lays the page out first.
    const size = document.querySelector('main')!.innerText.length;
    return { size, ms: performance.now(), failure: document.querySelector('[role=alert]')?.textContent };
  });
  const { failure, ...sample } = (await shown.jsonValue())!;
  if (failure) throw new Error(`${address} shows: ${failure}`);
  return sample;
}
