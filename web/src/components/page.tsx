import { useEffect, useId, type ReactNode } from 'react';
import { oneLine } from '../../../src/text/printable.ts';
import { Link } from './link.tsx';

interface PageProps {
  title: string;
  /** The page above this one. */
  parent?: { label: string; to: string };
  /** Shown beside the title. */
  badges?: ReactNode;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, parent, badges, about, actions, children }: PageProps) {
  const name = oneLine(title, 200);
  useEffect(() => void (document.title = `${name} · Skillmoat`), [name]);
  return (
    <div className="page">
      <div className="page-head">
        <div className="page-title">
          {parent && (
            <span className="page-parent">
              <Link to={parent.to}>{parent.label}</Link> <span aria-hidden>/</span>
            </span>
          )}
          <h1>{name}</h1>
          {badges}
        </div>
        {about && <p className="page-about">{about}</p>}
        {actions && <div className="page-actions row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface PartProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A titled part of a page. */
export function Part({ title, actions, children }: PartProps) {
  const id = useId();
  return (
    <section className="part" aria-labelledby={id}>
      <div className="row spread">
        <h2 id={id}>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Labels with their values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([label, value]) =>
          (value || value === 0) && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A row of headline figures. */
export function Figures({ figures }: { figures: Record<string, ReactNode> }) {
  return (
    <div className="figures">
      <Facts facts={figures} />
    </div>
  );
}
