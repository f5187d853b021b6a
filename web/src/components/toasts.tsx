import { CircleCheck, OctagonX } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import { refusalText } from './refusal-text.ts';
import { Prose } from './wording.tsx';

interface Toast {
  text: string;
  tone: 'good' | 'bad';
}

let latest: Toast | undefined;
const changes = new EventTarget();

/** Says briefly what just happened, on screen and to a screen reader. */
export function announce(text: string, tone: Toast['tone'] = 'good'): void {
  const toast = { text, tone };
  show(toast);
  setTimeout(() => latest === toast && show(undefined), tone === 'bad' ? 10_000 : 5000);
}

export function announceFailure(error: unknown): void {
  announce(refusalText(error), 'bad');
}

export function Toasts() {
  const toast = useSyncExternalStore(subscribe, () => latest);
  return (
    <div className="toasts" role="status">
      {toast && (
        <p data-tone={toast.tone}>
          {toast.tone === 'good' ? <CircleCheck /> : <OctagonX />}
          <span>
            <Prose text={toast.text} />
          </span>
        </p>
      )}
    </div>
  );
}

function show(toast: Toast | undefined): void {
  latest = toast;
  changes.dispatchEvent(new Event('change'));
}

function subscribe(listener: () => void) {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}
