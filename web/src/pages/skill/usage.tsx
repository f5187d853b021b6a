import { ChartColumn } from 'lucide-react';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { useApi } from '../../api/queries.ts';
import { BarList, ColumnChart } from '../../components/charts.tsx';
import { Figures, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { formatDay } from '../../components/time.tsx';
import { formatNumber } from '../../components/wording.tsx';

export function Usage({ skill: { name } }: { skill: SkillPage }) {
  return (
    <Loaded query={useApi('getSkillUsage', { params: { name } })}>
      {({ installs, members, days, versions, agents }) =>
        installs === 0 ? (
          <Empty icon={ChartColumn} title="No install has been reported">
            Members' machines report installs to this server alone, and not where <code>DO_NOT_TRACK</code> is set.
          </Empty>
        ) : (
          <>
            <Figures
              figures={{
                Installs: formatNumber(installs),
                'In 30 days': formatNumber(days.reduce((sum, day) => sum + day.installs, 0)),
                Members: formatNumber(members),
              }}
            />
            <Part title="Installs by day">
              <ColumnChart
                label="Installs by day"
                points={days.map((row) => ({ label: formatDay(row.day), value: row.installs }))}
              />
            </Part>
            <div className="halves">
              <Part title="By version">
                <BarList
                  label="Installs by version"
                  points={versions.map((row) => ({ label: `v${row.version}`, value: row.installs }))}
                />
              </Part>
              {agents.length > 0 && (
                <Part title="By agent">
                  <BarList
                    label="Installs by agent"
                    points={agents.map((row) => ({ label: row.agent, value: row.installs }))}
                  />
                </Part>
              )}
            </div>
          </>
        )
      }
    </Loaded>
  );
}
