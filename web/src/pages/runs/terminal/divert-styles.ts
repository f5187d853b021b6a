/**
 * The pages' content security policy forbids `<style>` elements and `style` attributes, which xterm writes and has no
 * setting for. Styles set through the CSS object model are allowed, because only the pages' own script can set them.
 * Until the returned function is called, the two kinds of element that xterm styles are given theirs in that way.
 */
export function divertStyles(): () => void {
  const create = document.createElement.bind(document);
  const sheets = new Set<CSSStyleSheet>();

  function styleElement(): HTMLElement {
    const sheet = new CSSStyleSheet();
    sheets.add(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create('template'), 'textContent', { set: sheet.replaceSync.bind(sheet) });
  }

  document.createElement = (tag: string, options?: ElementCreationOptions) => {
    if (tag === 'style') return styleElement();
    return Object.assign(create(tag, options), tag === 'span' ? { setAttribute } : {});
  };
  return () => {
    Reflect.deleteProperty(document, 'createElement');
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.has(sheet));
  };
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else HTMLElement.prototype.setAttribute.call(this, name, value);
}
