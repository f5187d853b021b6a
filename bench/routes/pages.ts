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
    SubmissionsPage: { '': '/submissions' },
    UpstreamsPage: { '': '/upstreams' },
    SetsPage: { '': '/sets' },
    GroupsPage: { '': '/groups' },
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
    PersonasPage: { '': `${project}/personas` },
    SchedulesPage: { '': `${project}/schedules` },
    TriggersPage: { '': `${project}/triggers` },
    RunsPage: { '': '/runs' },
    ProjectRunsPage: { '': `${project}/runs` },
    RunPage: { '': `${project}/runs/${finished.id}` },
    UsagePage: { '': '/usage' },
    BudgetsPage: { '': '/budgets' },
  };
}

/**
 * From the start of a full load until the frame that shows the page's last change has been painted, with nothing left
 * to load. The page keeps the time itself, so no delay of the driver is in it. Scripts are cached unless `uncached` is set.
 */
export async function timeToContent(page: Page, address: string, { uncached = false } = {}) {
  if (!watched.has(page)) await page.addInitScript(watchLoad);
  watched.add(page);
  await page.goto('about:blank');
  if (uncached) await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await page.goto(address, { waitUntil: 'commit' });
  const { failure, ...sample } = await page.evaluate<{ ms: number; size: number; failure?: string }>('loaded');
  if (failure) throw new Error(`${address} shows: ${failure}`);
  return sample;
}

const watched = new WeakSet<Page>();

/** Runs in the page before its own scripts, and sets the promise `loaded`. */
function watchLoad() {
  const [quietMs, patienceMs] = [100, 60_000];
  let [unanswered, unpainted, paintedAt] = [0, 0, 0];
  const send = fetch;
  window.fetch = (...request) => (unanswered++, send(...request).finally(() => unanswered--));
  new MutationObserver(() => {
    unpainted++;
    // A message that is posted from an animation frame arrives once that frame is painted.
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => ([unpainted, paintedAt] = [unpainted - 1, performance.now()]));
    port1.start();
    requestAnimationFrame(() => port2.postMessage(null));
  }).observe(document, { subtree: true, childList: true });

  const isDone = () =>
    unanswered + unpainted === 0 &&
    performance.now() > paintedAt + quietMs &&
    document.querySelector('h1') &&
    !document.querySelector('[aria-busy=true]');
  const loaded = async () => {
    while (!isDone()) {
      if (performance.now() > patienceMs) return { failure: 'it is still loading' };
      await new Promise((resolve) => setTimeout(resolve, quietMs));
    }
    const failure = document.querySelector('[role=alert]')?.textContent;
    return { ms: paintedAt, size: document.querySelector('main')!.innerText.length, failure };
  };
  Object.assign(window, { loaded: loaded() });
}
