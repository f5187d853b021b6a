import './mention-field.css';
import { useId, useLayoutEffect, useRef, useState, type ComponentProps, type KeyboardEvent } from 'react';
import { mentionBeingTyped } from '../../../../src/skill/mentions.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count } from '../../../../src/text/wording.ts';
import { TextArea } from '../../components/form.tsx';

const mostShown = 6;

interface Skill {
  name: string;
  description: string;
}

interface MentionFieldProps extends Omit<ComponentProps<typeof TextArea>, 'value' | 'onChange'> {
  skills: Skill[];
  value: string;
  onChange: (value: string) => void;
}

/** A text area that completes `@name`. Arrows choose, Enter or Tab takes the choice, and Escape closes the list. */
export function MentionField({ skills, value, onChange, ...props }: MentionFieldProps) {
  const listId = useId();
  const area = useRef<HTMLTextAreaElement>(null);
  const caretToSet = useRef<number>(undefined);
  /** Where the caret is, while the list may show. */
  const [caret, setCaret] = useState<number>();
  const [position, setPosition] = useState(0);
  const typed = caret === undefined ? undefined : mentionBeingTyped(value.slice(0, caret));
  const choices = typed === undefined ? [] : matching(skills, typed);
  const chosen = choices[position];

  useLayoutEffect(() => {
    if (caretToSet.current !== undefined) area.current?.setSelectionRange(caretToSet.current, caretToSet.current);
    caretToSet.current = undefined;
  });

  const complete = ({ name }: Skill) => {
    const before = `${value.slice(0, caret! - typed!.length)}${name} `;
    caretToSet.current = before.length;
    onChange(before + value.slice(caret).trimStart());
    setCaret(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!chosen || event.nativeEvent.isComposing || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setPosition((position + step + choices.length) % choices.length);
    else if (event.key === 'Enter' || event.key === 'Tab') complete(chosen);
    else if (event.key === 'Escape') setCaret(undefined);
    else return;
    // Escape would close the dialog too.
    event.preventDefault();
  };

  return (
    <div className="mention-field">
      <TextArea
        {...props}
        ref={area}
        value={value}
        onChange={({ target }) => (onChange(target.value), setCaret(target.selectionStart), setPosition(0))}
        onSelect={({ currentTarget }) => currentTarget.selectionStart !== caret && setCaret(undefined)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        aria-autocomplete="list"
        aria-controls={chosen && listId}
        aria-activedescendant={chosen && `${listId}-${position}`}
      />
      {chosen && (
        <ul id={listId} role="listbox" aria-label="Mentions">
          {choices.map((skill, index) => (
            <li
              key={skill.name}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === position}
              onMouseDown={(event) => (event.preventDefault(), complete(skill))}
            >
              <b>@{oneLine(skill.name)}</b> <small>{oneLine(skill.description, 200)}</small>
            </li>
          ))}
        </ul>
      )}
      <span className="unseen" aria-live="polite">
        {chosen && count(choices.length, 'skill matches', 'skills match')}
      </span>
    </div>
  );
}

/** Those whose name holds what was typed, the earlier the better. */
function matching(skills: Skill[], typed: string): Skill[] {
  const place = ({ name }: Skill) => name.toLowerCase().indexOf(typed.toLowerCase());
  return skills
    .filter((skill) => place(skill) >= 0)
    .sort((a, b) => place(a) - place(b))
    .slice(0, mostShown);
}
