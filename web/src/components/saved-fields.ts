import { useLayoutEffect, useRef } from 'react';

/** What a form's fields held before the person touched any, including fields that load late. Attach `form` to it. */
export function useSavedFields() {
  const form = useRef<HTMLFormElement>(null);
  const saved = useRef(new FormData());
  useLayoutEffect(() => {
    const element = form.current!;
    const read = () => void (saved.current = new FormData(element));
    const loading = new MutationObserver(read);
    read();
    loading.observe(element, { childList: true, subtree: true });
    for (const touch of ['input', 'click']) element.addEventListener(touch, () => loading.disconnect(), { once: true });
    return () => loading.disconnect();
  }, []);
  return { form, saved };
}

export function changesBetween<Terms extends object>(before: Terms, after: Terms): Partial<Terms> {
  const keys = Object.keys(after) as (keyof Terms)[];
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]])) as Partial<Terms>;
}
