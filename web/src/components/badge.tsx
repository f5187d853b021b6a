import { CircleCheck, Info, OctagonX, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'info' | 'good' | 'warning' | 'unknown' | 'bad';

export function Badge({
  tone = 'neutral',
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** A state, as a coloured dot and a word. It is quieter than a badge. */
export function Status({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className="status" data-tone={tone}>
      {children}
    </span>
  );
}

const icons = { neutral: Info, info: Info, good: CircleCheck, warning: TriangleAlert, unknown: Info, bad: OctagonX };

/** Something to read before going on. A `bad` one is announced. */
export function Callout({ tone, title, children }: { tone: Tone; title: ReactNode; children?: ReactNode }) {
  const Icon = icons[tone];
  return (
    <div className="callout" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div>
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}
