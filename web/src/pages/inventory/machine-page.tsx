import { useNavigate } from '@tanstack/react-router';
import { SearchX } from 'lucide-react';
import { stopDays } from '../../../../src/protocol/inventory-notice.ts';
import type { Machine } from '../../../../src/protocol/inventory.ts';
import { routes } from '../../../../src/protocol/routes.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useApi, usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { usePathParams } from '../../components/link.tsx';
import { Facts, Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { Agents, ExportLink, firstRows, installColumns, inventoryParent, keyOfRow, Reported } from './parts.tsx';

export function MachinePage() {
  const params = usePathParams<'machineId'>();
  const query = { machineId: params.machineId };
  const machine = useApi('getMachine', { params: query });
  const { skill, version, where, status, lastUse } = installColumns;
  return (
    <Page
      title={machine.data?.name ?? 'Machine'}
      parent={inventoryParent}
      actions={useSession().isAdmin && machine.data && <ForgetButton {...query} />}
    >
      <Loaded query={machine}>{(found) => <About {...found} />}</Loaded>
      <Part title="Skills" actions={<ExportLink route={routes.exportInstalls} query={query} />}>
        <PagedTable
          label="Skills"
          query={usePages('listInstalls', { query }, firstRows)}
          rowKey={keyOfRow}
          columns={[skill, version, where, status, lastUse]}
          empty={<Empty icon={SearchX} title="It has reported no skill" />}
        />
      </Part>
    </Page>
  );
}

function About(machine: Machine) {
  const { member, platform, release, agents, stops, omitted } = machine;
  const stopped = stops.map((stop) => `${stop.class}: ${stop.asked} asked, ${stop.denied} denied`);
  return (
    <div className="panel panel-body">
      <Facts
        facts={{
          Member: member,
          Runs: <Plain text={`Skillmoat ${release} on ${platform}`} />,
          Reported: <Reported {...machine} />,
          Guard: <Agents agents={agents} />,
          [`Stops in ${stopDays} days`]: stopped.join('; ') || 'None',
          'Left out': omitted > 0 && count(omitted, 'skill or project', 'skills or projects'),
        }}
      />
    </div>
  );
}

function ForgetButton(params: { machineId: string }) {
  const navigate = useNavigate();
  return (
    <DialogButton
      button={{ children: 'Forget' }}
      title="Forget this machine?"
      submit="Forget"
      danger
      action={() => api.forgetMachine({ params }).then(() => navigate({ to: inventoryParent.to }))}
      done="Forgot the machine."
    >
      <p>Its report is deleted. If it is still signed in, it comes back with its next one.</p>
    </DialogButton>
  );
}
