import { Check, Copy } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button } from './button.tsx';
import { announce } from './toasts.tsx';

interface CopyableProps {
  text: string;
  /** What it is, as in "Copy the install command". */
  what: string;
  /** It is a command, and gets a prompt. */
  command?: boolean;
}

export function Copyable({ text, what, command }: CopyableProps) {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 2000);
    } catch {
      // A page served over plain HTTP has no clipboard, and any browser may refuse it.
      getSelection()?.selectAllChildren(code.current!);
      announce('It is selected: copy it with your keyboard.');
    }
  };
  return (
    <div className={command ? 'copyable command' : 'copyable'}>
      <code ref={code}>{text}</code>
      <Button
        tone="quiet"
        icon={isCopied ? Check : Copy}
        aria-label={isCopied ? 'Copied' : `Copy ${what}`}
        onClick={() => void copy()}
      />
    </div>
  );
}
