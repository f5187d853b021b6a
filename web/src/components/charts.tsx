import './charts.css';
import { Plain } from '../skill/revealed.tsx';
import { formatNumber } from './wording.tsx';

interface ChartProps {
  label: string;
  points: { label: string; value: number }[];
  format?: (value: number) => string;
}

/** Values over time, oldest first. */
export function ColumnChart({ label, points, format = formatNumber }: ChartProps) {
  const most = Math.max(0, ...points.map(({ value }) => value));
  return (
    <div className="column-chart panel">
      <small aria-hidden>{format(most)}</small>
      <ol aria-label={label}>
        {points.map((point) => (
          <li key={point.label} title={`${point.label}: ${format(point.value)}`}>
            <span className="unseen">{`${point.label}: ${format(point.value)}`}</span>
            <i style={{ height: share(point.value, most) }} />
          </li>
        ))}
      </ol>
      <div className="row spread" aria-hidden>
        <small>{points[0]?.label}</small>
        <small>{points.at(-1)?.label}</small>
      </div>
    </div>
  );
}

/** Values side by side, each with its name. */
export function BarList({ label, points, format = formatNumber }: ChartProps) {
  const most = Math.max(0, ...points.map(({ value }) => value));
  return (
    <ul className="bar-list panel" aria-label={label}>
      {points.map((point) => (
        <li key={point.label}>
          <span>
            <Plain text={point.label} />
          </span>
          <span>
            <i style={{ width: share(point.value, most) }} />
          </span>
          <span>{format(point.value)}</span>
        </li>
      ))}
    </ul>
  );
}

function share(value: number, most: number): string {
  return `${most > 0 ? (100 * value) / most : 0}%`;
}
