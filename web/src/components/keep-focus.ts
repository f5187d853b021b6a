/**
 * When the element that has the focus leaves the page, such as the button of a row that it deleted, the focus falls to
 * nothing: a screen reader goes silent, and Tab may start from the top. This moves it to the nearest element that is left.
 */
export function keepFocusOnPage(): void {
  let ancestors: HTMLElement[] = [];
  addEventListener('focusin', (event) => {
    ancestors = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body || ancestors[0]?.isConnected !== false) return;
    const nearest = ancestors.find((element) => element.isConnected && element.closest('main'));
    ancestors = [];
    if (!nearest) return;
    if (!nearest.hasAttribute('tabindex')) {
      nearest.tabIndex = -1;
      nearest.addEventListener('blur', () => nearest.removeAttribute('tabindex'), { once: true });
    }
    nearest.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
