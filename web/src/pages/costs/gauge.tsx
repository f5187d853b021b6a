import './costs.css';
import type { Tone } from '../../components/badge.tsx';

/** A share from 0 to 1, as a bar. The figure is always beside it as text. */
export function Gauge({ share, tone }: { share: number; tone?: Tone }) {
  return (
    <span className="gauge" data-tone={tone} aria-hidden>
      <i style={{ width: `${100 * Math.min(share || 0, 1)}%` }} />
    </span>
  );
}
