import { Download } from 'lucide-react';
import type { Install, Machine } from '../../../../src/protocol/inventory.ts';
import { pathOf, type Route } from '../../../../src/protocol/route.ts';
import { Badge, Status, type Tone } from '../../components/badge.tsx';
import { Link } from '../../components/link.tsx';
import { Titled, type Column } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

/** Enough to fill a window. Every further row delays the answer. */
export const firstRows = { firstLimit: 25 };

export const inventoryParent = { label: 'Inventory', to: '/inventory' };

export function ExportLink({ route, query }: { route: Route; query: object }) {
  return (
    <a className="button" href={pathOf(route, { query })} download>
      <Download /> Export CSV
    </a>
  );
}

export function SkillLink({ name }: { name: string }) {
  return (
    <Link to="/inventory/skill" search={{ name }}>
      <Plain text={name} />
    </Link>
  );
}

export function MachineName({ id, name, member }: Install['machine']) {
  const title = (
    <Link to={`/inventory/machines/${id}`}>
      <Plain text={name} />
    </Link>
  );
  return <Titled title={title}>{member}</Titled>;
}

/** Its version if it has one, and the start of its digest. */
export function Version({ version, digest }: Pick<Install, 'version' | 'digest'>) {
  return (
    <span className="mono" title={digest ?? undefined}>
      {version && <Plain text={`${version} `} />}
      <span className="soft">
        <Plain text={digest?.slice(0, 15) ?? ''} />
      </span>
    </span>
  );
}

export function LastUse({ day }: { day: string | null }) {
  return day ? <time className="mono">{day}</time> : <span className="soft">None seen</span>;
}

const guardTones: Record<Machine['agents'][number]['guard'], Tone> = {
  on: 'good',
  off: 'bad',
  blocked: 'bad',
  unsupported: 'neutral',
};

export function Agents({ agents }: Pick<Machine, 'agents'>) {
  if (agents.length === 0) return <span className="soft">No agent</span>;
  return (
    <span className="row">
      {agents.map(({ id, guard }, at) => (
        <Status key={at} tone={guardTones[guard]}>
          <Plain text={`${id} ${guard}`} />
        </Status>
      ))}
    </span>
  );
}

export function Reported({ reportedAt, silent }: Pick<Machine, 'reportedAt' | 'silent'>) {
  return (
    <>
      <Time at={reportedAt} /> {silent && <Badge tone="warning">silent</Badge>}
    </>
  );
}

const statusTones: Record<string, Tone | undefined> = {
  ok: 'good',
  revoked: 'bad',
  forbidden: 'bad',
  modified: 'warning',
};

export const installColumns = {
  machine: { header: 'Machine', cell: ({ machine }) => <MachineName {...machine} /> },
  skill: {
    header: 'Skill',
    kind: 'main',
    cell: ({ name, source, refusals }) => (
      <Titled title={<SkillLink name={name} />}>
        <Plain text={refusals.join('; ') || (source ?? 'In no lock')} />
      </Titled>
    ),
  },
  version: { header: 'Version', cell: (install) => <Version {...install} /> },
  where: {
    header: 'Project',
    cell: ({ project }) => (project ? <Plain text={project} /> : <span className="soft">All projects</span>),
  },
  status: {
    header: 'Status',
    kind: 'badge',
    cell: ({ status }) => <Status tone={statusTones[status] ?? 'neutral'}>{status}</Status>,
  },
  lastUse: { header: 'Last use', cell: ({ lastUsed }) => <LastUse day={lastUsed} /> },
} satisfies Record<string, Column<Install>>;

const keys = new WeakMap<object, number>();
let lastKey = 0;

/** Two copies can be alike in all that is reported, so a row is known by its identity. */
export function keyOfRow(row: object): number {
  return keys.get(row) ?? keys.set(row, ++lastKey).get(row)!;
}
