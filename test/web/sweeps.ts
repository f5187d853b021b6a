import type { Page } from 'playwright-core';
import { expect } from 'vitest';

export const mostStops = 120;

/** An ISO time, an amount such as `$1.5`, an escaped file name, an error's code, or a value that went missing. */
const machineText =
  /\d-\d\dT\d\d:\d\d|\$\d+\.\d\b|\\[0-3][0-7]{2}|\b(?:invalid|not|wrong)_[a-z]+|\b(?:undefined|NaN)\b|\[object/g;

/** What the page shows that was not written for people. */
export async function wordingFaults(page: Page) {
  const found = (await page.locator('body').innerText()).match(machineText) ?? [];
  return found.map((text) => `${page.url()} shows ${text}`);
}

/** Presses Tab through the page's content, and lists each control that it misses or does not show. */
export async function focusFaults(page: Page) {
  const path = page.url();
  await page.evaluate(watchFocus);
  await page.evaluate(() => Object.assign(document.querySelector('main')!, { tabIndex: -1 }).focus());
  for (let stops = 0; ; stops++) {
    expect(stops, `Tab gets out of ${path}`).toBeLessThan(mostStops);
    await page.keyboard.press('Tab');
    if (await page.evaluate('checkFocus()')) break;
  }
  return (await page.evaluate<string[]>('focusFaults()')).map((fault) => `${path}: ${fault}`);
}

/** Runs in the page: notes each element that gets the focus, and what is wrong with it then. */
function watchFocus() {
  const [seen, faults] = [new Set<Element>(), [] as string[]];
  const nameOf = (element) =>
    `${element.tagName} ${element.ariaLabel ?? element.name ?? ''} ${element.textContent.slice(0, 30)}`;
  const ringed = (element) => element && getComputedStyle(element).outlineStyle !== 'none';
  window['checkFocus'] = () => {
    const element = document.activeElement!;
    if (!element.closest('main')) return true;
    seen.add(element);
    if (!ringed(element) && !ringed(element.parentElement)) faults.push(`no ring on ${nameOf(element)}`);
    const { left, top, width, height } = element.getClientRects()[0];
    const onTop = document.elementFromPoint(left + Math.min(width / 2, 8), top + Math.min(height / 2, 8));
    if (!element.contains(onTop) && !onTop?.contains(element) && height < innerHeight / 2)
      faults.push(`hidden: ${nameOf(element)}`);
    return false;
  };
  window['focusFaults'] = () => [
    ...faults,
    ...[...document.querySelectorAll('main :is(a[href], button, input, select, textarea, summary):not(:disabled)')]
      .filter((element) => element.checkVisibility() && !seen.has(element) && !element.matches('[type=radio]'))
      .map((element) => `never reached: ${nameOf(element)}`),
  ];
}
