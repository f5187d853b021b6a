import type { Key } from 'node:readline';
import type { ScopeChoice } from '../../install/consent.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { rowsMovedBy, showScreen } from '../terminal/screen.ts';
import { style } from '../terminal/style.ts';
import { PickList, type Choice } from './pick-list.ts';
import { pageLength, pickView, type PickScreen } from './pick-view.ts';

/**
 * A searchable list that fills the terminal. Enter with nothing chosen takes what is in focus. With `scope`, it also
 * offers the choice between the project and the user's home, and leaves the answer there.
 */
export async function pick<Item>(
  title: string,
  items: readonly Item[],
  describe: (item: Item) => Choice,
  scope?: ScopeChoice,
): Promise<Item[]> {
  const list = new PickList(items.map(describe));
  await showScreen({
    view: (size) => pickView(list, { ...size, title, scope }),
    press: (size, key, text) => press(list, { ...size, title, scope }, key, text),
    validate: () => (list.chosen.size === 0 ? 'nothing is chosen' : undefined),
    summary() {
      const names = listSome([...list.chosen].map(({ label }) => label));
      return `${style.bold(title)}  ${names}${scope?.global ? ', for all my projects' : ''}`;
    },
  });
  return items.filter((_item, index) => list.chosen.has(list.choices[index]!));
}

function press(list: PickList, screen: PickScreen, { name = '', ctrl, meta }: Key, text = ''): void {
  const by = rowsMovedBy(name, pageLength(screen));
  if (by) list.move(by);
  else if (name === 'space' || (name === 'tab' && !list.toggleFold())) list.toggle(list.focused);
  else if (name === 'return') list.toggle(list.chosen.size === 0 ? list.focused : []);
  else if (name === 'backspace') list.find(Array.from(list.search).slice(0, -1).join(''));
  else if (ctrl && name === 'a') list.toggle(list.shown);
  else if (ctrl && name === 'u') list.find('');
  else if (screen.scope && (name === 'left' || name === 'right')) screen.scope.global = name === 'right';
  else if (!ctrl && !meta && text && oneLine(text) === text) list.find(list.search + text);
}
