import { CircleCheck, MonitorCheck, SearchX, Settings } from 'lucide-react';
import { inventoryNotice } from '../../../../src/protocol/inventory-notice.ts';
import type { InventorySettings } from '../../../../src/protocol/inventory.ts';
import { routes } from '../../../../src/protocol/routes.ts';
import { api } from '../../api/client.ts';
import { useApi, usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Filter } from '../../components/filter.tsx';
import { TextField } from '../../components/form.tsx';
import { counted, oneOf, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { formatNumber } from '../../components/wording.tsx';
import {
  Agents,
  ExportLink,
  firstRows,
  installColumns,
  keyOfRow,
  LastUse,
  MachineName,
  Reported,
  SkillLink,
} from './parts.tsx';

const views = ['refused', 'attention', 'unused', 'machines'] as const;
const usualUnusedDays = 30;

export function InventoryPage() {
  const { isAdmin } = useSession();
  const settings = useApi('getInventorySettings', {});
  return (
    <Page
      title="Inventory"
      about={isAdmin ? 'What each signed-in machine last reported.' : 'What your own machines have told the admins.'}
      actions={isAdmin && settings.data?.enabled && <AdminButtons {...settings.data} />}
    >
      <Loaded query={settings}>{({ enabled }) => !enabled && <SwitchedOff />}</Loaded>
      {/* The question is asked at once, and not only when the inventory is known to be on. */}
      {(settings.isPending || settings.data?.enabled) && (
        <div hidden={settings.isPending}>
          <Views />
        </div>
      )}
    </Page>
  );
}

function SwitchedOff() {
  return (
    <Empty icon={MonitorCheck} title="The inventory is off, so no machine reports anything">
      {useSession().isAdmin && (
        <DialogButton
          button={{ tone: 'primary', children: 'Switch it on' }}
          title="Switch the inventory on?"
          submit="Switch it on"
          action={() => api.setInventorySettings({ body: { enabled: true } })}
          done="Switched the inventory on."
        >
          <p>{inventoryNotice}</p>
          <p>Every member is told so, on these pages and by their next command.</p>
        </DialogButton>
      )}
    </Empty>
  );
}

function AdminButtons({ silentDays }: InventorySettings) {
  return (
    <>
      <DialogButton
        button={{ icon: Settings, children: 'Settings' }}
        title="Inventory settings"
        submit="Save"
        action={({ number }) => api.setInventorySettings({ body: { silentDays: number('silentDays') } })}
        done="Saved the settings."
      >
        <TextField
          label="Days without a report until a machine is silent"
          name="silentDays"
          type="number"
          min={1}
          max={365}
          required
          defaultValue={silentDays}
        />
      </DialogButton>
      <DialogButton
        button={{ children: 'Switch off' }}
        title="Switch the inventory off?"
        submit="Switch off and delete"
        danger
        action={() => api.setInventorySettings({ body: { enabled: false } })}
        done="Switched the inventory off."
      >
        <p>Machines stop reporting, and every report is deleted.</p>
      </DialogButton>
    </>
  );
}

function Views() {
  const view = oneOf(views, useSearchValues().view);
  const summary = useApi('getInventorySummary', {}).data;
  const tab = (label: string, own?: typeof view, count?: number) => ({
    label,
    to: '/inventory',
    search: { view: own },
    current: view === own,
    count,
  });
  const tabs = [
    tab('Skills'),
    tab('Revoked or forbidden', 'refused', summary?.refused),
    tab('Unguarded or silent', 'attention', summary?.unguardedOrSilent),
    tab('Unused', 'unused'),
    tab('Machines', 'machines', summary?.machines),
  ];
  return (
    <div className="stack">
      {!useSession().isAdmin && (
        <Callout tone="info" title="Your team keeps an inventory.">
          {inventoryNotice} <code>skillmoat inventory</code> shows exactly what a machine sends.
        </Callout>
      )}
      <Tabs label="Questions" tabs={tabs} />
      {summary?.machines === 0 ? (
        <Empty icon={MonitorCheck} title="No machine has reported yet">
          A signed-in machine reports within an hour of use, or at once with <code>skillmoat inventory send</code>.
        </Empty>
      ) : view === 'refused' ? (
        <Refused />
      ) : view === 'attention' || view === 'machines' ? (
        <Machines key={view} needAttention={view === 'attention'} />
      ) : (
        <Skills key={view} unused={view === 'unused'} />
      )}
    </div>
  );
}

function Skills({ unused }: { unused: boolean }) {
  const search = useSearchValues();
  const query = {
    q: search.q?.trim() || undefined,
    unusedDays: unused ? (counted(search.days) ?? usualUnusedDays) : undefined,
  };
  const within = (days: number) => `Not used in ${days} days`;
  return (
    <>
      <div className="row">
        <SearchBox name="q" label="Who has this skill?" shortcut />
        {unused && (
          <Filter
            name="days"
            label="Period"
            any={within(usualUnusedDays)}
            choices={[7, 90, 365].map((days) => [String(days), within(days)])}
          />
        )}
        <ExportLink route={routes.exportInventorySkills} query={query} />
      </div>
      {unused && (
        <small>Only the guard sees a skill being used. One on unguarded machines may be in use all the same.</small>
      )}
      <PagedTable
        label="Skills"
        query={usePages('listInventorySkills', { query }, firstRows)}
        rowKey={({ name }) => name}
        columns={[
          { header: 'Skill', kind: 'main', cell: ({ name }) => <SkillLink name={name} /> },
          { header: 'Machines', kind: 'number', cell: ({ machines }) => formatNumber(machines) },
          { header: 'Guarded', kind: 'number', cell: ({ guardedMachines }) => formatNumber(guardedMachines) },
          { header: 'Versions', kind: 'number', cell: ({ versions }) => formatNumber(versions) },
          { header: 'Last use', cell: ({ lastUsed }) => <LastUse day={lastUsed} /> },
        ]}
        empty={
          <Empty icon={SearchX} title={unused && !query.q ? 'Every skill is in use' : 'No machine has such a skill'} />
        }
      />
    </>
  );
}

function Refused() {
  const query = { only: 'refused' } as const;
  const { skill, machine, version, where, status, lastUse } = installColumns;
  return (
    <>
      <div className="row spread">
        <small>Judged by today's policy and revocations, whether or not a machine has heard of them.</small>
        <ExportLink route={routes.exportInstalls} query={query} />
      </div>
      <PagedTable
        label="Revoked or forbidden skills"
        query={usePages('listInstalls', { query }, firstRows)}
        rowKey={keyOfRow}
        columns={[skill, machine, version, where, status, lastUse]}
        empty={<Empty icon={CircleCheck} title="No machine has a revoked or forbidden skill" />}
      />
    </>
  );
}

function Machines({ needAttention }: { needAttention: boolean }) {
  const search = useSearchValues();
  const state = needAttention ? (oneOf(['unguarded', 'silent'], search.state) ?? ('either' as const)) : undefined;
  const query = { q: search.q?.trim() || undefined, state };
  const choices: [string, string][] = [
    ['unguarded', 'Unguarded'],
    ['silent', 'Silent'],
  ];
  return (
    <>
      <div className="row">
        <SearchBox name="q" label="Machine or member" shortcut />
        {needAttention && <Filter name="state" label="State" any="Unguarded or silent" choices={choices} />}
        <ExportLink route={routes.exportMachines} query={query} />
      </div>
      <PagedTable
        label="Machines"
        query={usePages('listMachines', { query }, firstRows)}
        rowKey={({ id }) => id}
        columns={[
          { header: 'Machine', kind: 'main', cell: (machine) => <MachineName {...machine} /> },
          { header: 'Guard', cell: ({ agents }) => <Agents agents={agents} /> },
          { header: 'Skills', kind: 'number', cell: ({ skills }) => formatNumber(skills) },
          {
            header: 'Stops',
            kind: 'number',
            cell: ({ stops }) => formatNumber(stops.reduce((sum, { asked, denied }) => sum + asked + denied, 0)),
          },
          { header: 'Reported', cell: (machine) => <Reported {...machine} /> },
        ]}
        empty={
          <Empty
            icon={SearchX}
            title={state === 'either' && !query.q ? 'Every machine is guarded and reporting' : 'No machine matches'}
          />
        }
      />
    </>
  );
}
