import { Search } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useSearchValues, useSetSearch } from './link.tsx';

interface SearchBoxProps {
  /** The value in the address that it edits. */
  name: string;
  label: string;
  /** `/` moves the focus here. */
  shortcut?: boolean;
}

/** A filter that writes to the address once typing pauses. */
export function SearchBox({ name, label, shortcut }: SearchBoxProps) {
  const value = useSearchValues()[name] ?? '';
  const setSearch = useSetSearch();
  const input = useRef<HTMLInputElement>(null);
  const pause = useRef<number>(undefined);
  const written = useRef(value);

  useEffect(() => {
    // Only a link or the back button may replace what is being typed.
    if (value !== written.current) input.current!.value = written.current = value;
  }, [value]);
  useEffect(() => () => clearTimeout(pause.current), []);
  useEffect(() => {
    const focus = (event: KeyboardEvent) => {
      if (!shortcut || event.key !== '/' || event.ctrlKey || event.metaKey) return;
      if ((event.target as Element).closest('input, textarea, select, dialog')) return;
      event.preventDefault();
      input.current!.select();
      input.current!.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, [shortcut]);

  const write = (text: string) => {
    clearTimeout(pause.current);
    pause.current = window.setTimeout(() => setSearch({ [name]: (written.current = text) }), 150);
  };
  return (
    <div className="search-box">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        defaultValue={value}
        onChange={({ target }) => write(target.value)}
      />
      {shortcut && <kbd aria-hidden>/</kbd>}
    </div>
  );
}
