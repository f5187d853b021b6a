import { shellWord } from '../../text/wording.ts';
import { spellingsOf, type Grammar, type Production, type Values, type CompletedWord } from './grammar.ts';

/** How bash or zsh offers each kind of candidate. The two share the code that finds out which kind is due. */
interface Dialect {
  words: (words: readonly CompletedWord[]) => string;
  files: string;
  skills: string;
}

export function bashScript(grammar: Grammar): string {
  const offer = (words: string) => `COMPREPLY=($(compgen -W ${words} -- "$current"))`;
  const dialect: Dialect = {
    words: (words) => offer(shellWord(words.map(({ word }) => word).join(' '))),
    files: 'compopt -o default 2>/dev/null',
    skills: offer('"$(skillmoat completion --installed 2>/dev/null)"'),
  };
  return `_skillmoat() {
  local current=\${COMP_WORDS[COMP_CWORD]} word
  local -a before=()
  COMPREPLY=()
  # Bash parts --flag=value at the equals sign.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do [[ $word == = ]] || before+=("$word"); done
  [[ $current == = ]] && current=
${dispatch(grammar, dialect)}
}
# Bash 3 has no compopt, so there paths are offered wherever nothing else is.
if type compopt >/dev/null 2>&1; then complete -F _skillmoat skillmoat; else complete -o default -F _skillmoat skillmoat; fi`;
}

export function zshScript(grammar: Grammar): string {
  const item = ({ word, help }: CompletedWord) => shellWord(word.replaceAll(':', '\\:') + (help && `:${help}`));
  const dialect: Dialect = {
    words: (words) => `offers=(${words.map(item).join(' ')}); _describe skillmoat offers`,
    files: '_files',
    skills: 'compadd -- $(skillmoat completion --installed 2>/dev/null)',
  };
  return `#compdef skillmoat
_skillmoat() {
  local current=\${words[CURRENT]} word
  local -a offers before=("\${(@)words[2,CURRENT-1]}")
  if [[ $current == --*=* ]]; then before+=("\${current%%=*}"); compset -P 1 '*='; current=; fi
${dispatch(grammar, dialect)}
}
if [[ \${funcstack[1]} == _skillmoat ]]; then _skillmoat "$@"; else compdef _skillmoat skillmoat; fi`;
}

/** Shell code that offers what may follow the words in the array `before`. */
function dispatch({ commands, productions }: Grammar, dialect: Dialect): string {
  const cases = productions.map((production) => {
    const { names, subcommand } = production;
    const patterns = names.map((name) => `'${name} ${subcommand ? `${subcommand} ` : ''}'*`);
    return `  ${patterns.join('|')})\n${branches(production, dialect)} ;;`;
  });
  return `  # \`flag\` is the last flag typed, and \`since\` has a dot for each word after it.
  local line= flag= since=
  for word in "\${before[@]}"; do
    line+="$word "
    if [[ $word == -* ]]; then flag=$word since=; else since+=.; fi
  done
  [[ $current == -* ]] && flag=- since=
  case $line in
  ''|'help ') ${dialect.words(commands)} ;;
${cases.join('\n')}
  esac`;
}

function branches({ words, values, flags }: Production, dialect: Dialect): string {
  const offer = (due: Values) =>
    due === 'any'
      ? ':'
      : typeof due === 'string'
        ? dialect[due]
        : dialect.words(due.map((word) => ({ word, help: '' })));
  const lines = [
    `-) ${dialect.words(flags.map(({ long, help }) => ({ word: `--${long}`, help })))}`,
    ...flags.flatMap((flag) => {
      const patterns = spellingsOf(flag).flatMap((spelling) => (flag.many ? [spelling, `${spelling}.*`] : spelling));
      return flag.values ? `${patterns.join('|')}) ${offer(flag.values)}` : [];
    }),
    `*) ${words.length > 0 ? dialect.words(words) : offer(values)}`,
  ];
  return `    case $flag$since in\n${lines.map((line) => `    ${line} ;;\n`).join('')}    esac`;
}
