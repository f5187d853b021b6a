import type { ReactNode } from 'react';
import { Link, type SearchValues } from './link.tsx';
import { formatNumber } from './wording.tsx';

interface Tab {
  label: ReactNode;
  /** As for `Link`. */
  to?: string;
  search?: SearchValues;
  current: boolean;
  count?: number;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  /** `segments` is the small kind, for a toolbar. */
  look?: 'tabs' | 'segments';
}

/** Links to the views of one page. Each view has its own address, so it can be shared and gone back to. */
export function Tabs({ label, tabs, look = 'tabs' }: TabsProps) {
  return (
    <nav className={look} aria-label={label}>
      {tabs.map(({ label: text, count, ...link }, index) => (
        <Link key={index} {...link}>
          {text} {!!count && <span className="count">{formatNumber(count)}</span>}
        </Link>
      ))}
    </nav>
  );
}
