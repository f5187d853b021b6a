import './shell.css';
import { Outlet, useLocation } from '@tanstack/react-router';
import { LogIn, LogOut, Menu, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { pages } from '../../../src/protocol/pages.ts';
import { api, rereadSession } from '../api/client.ts';
import { useSession } from '../api/session.ts';
import { ActionButton, Button } from '../components/button.tsx';
import { Link } from '../components/link.tsx';
import { Plain } from '../skill/revealed.tsx';
import icon from './icon.svg';
import { InventoryNotice } from './inventory-notice.tsx';
import { loadAfresh } from './load-afresh.ts';
import { Navigation } from './navigation.tsx';
import { ThemeButton } from './theme.tsx';

export function Frame() {
  const { pathname } = useLocation();
  const [isOpen, setOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    setOpen(false);
    rereadSession();
    main.current?.focus({ preventScroll: true });
  }, [pathname]);

  return (
    <div className="frame">
      <header className="sidebar" data-open={isOpen}>
        <button type="button" className="skip button" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <div className="sidebar-top">
          <Brand />
          <Button
            tone="quiet"
            icon={isOpen ? X : Menu}
            aria-label="Menu"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        </div>
        <Navigation />
        <Account />
      </header>
      <main ref={main} tabIndex={-1}>
        <InventoryNotice />
        <Outlet />
      </main>
    </div>
  );
}

export function BareFrame() {
  return (
    <main className="bare">
      <Brand />
      <div className="bare-card">
        <Outlet />
      </div>
    </main>
  );
}

function Brand() {
  return (
    <Link to="/" className="brand">
      <img src={icon} alt="" width={24} height={24} />
      Skillmoat
    </Link>
  );
}

function Account() {
  const { me } = useSession();
  const { href } = useLocation();
  return (
    <div className="account">
      {me ? (
        <div className="account-name" title={me.email}>
          <strong>
            <Plain text={me.name} />
          </strong>
          <small>{me.role === 'admin' ? 'Admin' : 'Member'}</small>
        </div>
      ) : (
        <Link to={pages.signIn} search={{ next: href }} className="button">
          <LogIn /> Sign in
        </Link>
      )}
      <ThemeButton />
      {me && (
        <ActionButton
          tone="quiet"
          icon={LogOut}
          aria-label="Sign out"
          title="Sign out"
          action={() => api.signOut().then(() => loadAfresh(pages.signIn))}
        />
      )}
    </div>
  );
}
