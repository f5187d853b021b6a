import { ChartColumn } from 'lucide-react';
import type { Usage } from '../../../../src/protocol/runs.ts';
import { count, dollars } from '../../../../src/text/wording.ts';
import { useApi } from '../../api/queries.ts';
import { Badge, Callout } from '../../components/badge.tsx';
import { ColumnChart } from '../../components/charts.tsx';
import { Link, counted, useSearchValues, type SearchValues } from '../../components/link.tsx';
import { Figures, Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Table, Titled } from '../../components/table.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { formatDay } from '../../components/time.tsx';
import { formatNumber } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { PersonFilter, ProjectFilter } from '../projects/filters.tsx';
import { Gauge } from './gauge.tsx';
import { ownTimeZone } from './time-zone-field.tsx';

type Totals = Usage['total'];

const periods = [7, 30, 90];

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export function UsagePage() {
  const { project, user, days: chosen } = useSearchValues();
  const days = periods.find((each) => each === counted(chosen)) ?? 30;
  const query = useApi('getUsage', { query: { days, timeZone: ownTimeZone, projectId: project, userId: user } });
  return (
    <Page
      title="Usage"
      about={`What the runs of your projects have cost, in US dollars, by the days of ${ownTimeZone}.`}
    >
      <div className="filters row">
        <Tabs
          label="Period"
          look="segments"
          tabs={periods.map((each) => ({ label: count(each, 'day'), search: { days: each }, current: each === days }))}
        />
        <ProjectFilter />
        <PersonFilter />
      </div>
      <Loaded query={query}>
        {(usage) =>
          usage.total.runs === 0 ? (
            <Empty icon={ChartColumn} title="Nothing ran in this period" />
          ) : (
            <Charts usage={usage} filters={{ project, user, days }} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Charts({ usage: { total, byDay, byProject, bySkill }, filters }: { usage: Usage; filters: SearchValues }) {
  const daily = (key: keyof Totals) => byDay.map((row) => ({ label: formatDay(row.day), value: row[key] }));
  return (
    <>
      <div className="usage-figures">
        <Figures
          figures={{
            Cost: isUnpriced(total) ? 'unpriced' : dollars(total.costUsd),
            Runs: formatNumber(total.runs),
            'Tokens in': compact.format(total.inputTokens),
            'Tokens out': compact.format(total.outputTokens),
          }}
        />
      </div>
      {total.unpricedRuns > 0 && (
        <Callout
          tone="unknown"
          title={`${count(total.unpricedRuns, 'run is', 'runs are')} unpriced, so the true cost is higher`}
        >
          The agent has given no cost, and the runner's settings have no price for its model. Charts and budgets count
          such use as zero.
        </Callout>
      )}
      <div className="halves">
        <Part title="Cost by day">
          <ColumnChart label="Cost by day" points={daily('costUsd')} format={dollars} />
        </Part>
        {total.unpricedRuns > 0 && (
          <Part title="Unpriced runs by day">
            <div className="unpriced-chart">
              <ColumnChart label="Unpriced runs by day" points={daily('unpricedRuns')} />
            </div>
          </Part>
        )}
      </div>
      <div className="halves">
        <Breakdown
          by="Project"
          rows={byProject.map((row) => ({ ...row, search: { ...filters, project: row.projectId } }))}
        />
        <Breakdown
          by="Skill"
          rows={bySkill.map((row) => ({ ...row, name: row.skill, search: { ...filters, skill: row.skill } }))}
        />
      </div>
    </>
  );
}

/** `search` picks a row's runs in the history. */
function Breakdown({ by, rows }: { by: string; rows: (Totals & { name: string; search: SearchValues })[] }) {
  const title = `Cost by ${by.toLowerCase()}`;
  return (
    <Part title={title}>
      <Table
        label={title}
        rows={rows}
        rowKey={({ name, search }) => `${name} ${search.project}`}
        columns={[
          {
            header: by,
            kind: 'main',
            cell: ({ name, search, costUsd, unpricedRuns }) => (
              <>
                <Titled
                  title={
                    <>
                      <Link to="/runs" search={search}>
                        <Plain text={name} />
                      </Link>
                      {unpricedRuns > 0 && <Badge tone="unknown">{formatNumber(unpricedRuns)} unpriced</Badge>}
                    </>
                  }
                />
                <Gauge share={costUsd / rows[0]!.costUsd} />
              </>
            ),
          },
          { header: 'Runs', kind: 'number', cell: ({ runs }) => formatNumber(runs) },
          { header: 'Tokens', kind: 'number', cell: (row) => compact.format(row.inputTokens + row.outputTokens) },
          { header: 'Cost', kind: 'number', cell: (row) => (isUnpriced(row) ? 'unpriced' : dollars(row.costUsd)) },
        ]}
      />
    </Part>
  );
}

function isUnpriced({ costUsd, unpricedRuns }: Totals): boolean {
  return costUsd === 0 && unpricedRuns > 0;
}
