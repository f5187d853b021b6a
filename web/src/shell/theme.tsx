import { Moon, Sun, SunMoon } from 'lucide-react';
import { useState } from 'react';
import { unless } from '../../../src/error.ts';
import { Button } from '../components/button.tsx';

const themes = {
  system: { icon: SunMoon, next: 'light' },
  light: { icon: Sun, next: 'dark' },
  dark: { icon: Moon, next: 'system' },
} as const;

type Theme = keyof typeof themes;

/** A browser that blocks site data throws this for any use of storage. */
const blocked = [String(DOMException.SECURITY_ERR)];

export function savedTheme(): Theme {
  const saved = unless(blocked, () => localStorage.getItem('theme'));
  return saved === 'light' || saved === 'dark' ? saved : 'system';
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeButton() {
  const [theme, setTheme] = useState(savedTheme);
  const { icon, next } = themes[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  const change = () => {
    unless(blocked, () => localStorage.setItem('theme', next));
    applyTheme(next);
    setTheme(next);
  };
  return <Button tone="quiet" icon={icon} aria-label={label} title={label} onClick={change} />;
}
