import './markdown.css';
import { ImageOff } from 'lucide-react';
import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, useMemo, type ReactNode } from 'react';
import { Callout } from '../components/badge.tsx';
import { Link } from '../components/link.tsx';
import { Source } from './lines.tsx';
import type { LinkTo } from './report.tsx';
import { Plain } from './revealed.tsx';

// HTML and link definitions stay as text, because a reader would not see what they hold and an agent would.
const parser = new MarkdownIt({ html: false }).disable('reference');
const longest = 300_000;

interface MarkdownProps {
  text: string;
  /** The paths that a relative link can lead to, and where each is read. */
  files?: { paths: ReadonlySet<string>; linkTo: LinkTo };
}

/** Untrusted Markdown. It becomes elements of a fixed few kinds, never HTML; images are named and not loaded. */
export function Markdown({ text, files }: MarkdownProps) {
  const tokens = useMemo(() => parse(text), [text]);
  if (tokens) return <div className="markdown">{render(tokens, files)}</div>;
  return (
    <>
      <div className="panel-body">
        <Callout tone="warning" title="This is shown as its source">
          {text.length > longest ? 'It is too long to render.' : 'Rendering would leave out some of its text.'}
        </Callout>
      </div>
      <Source text={text} />
    </>
  );
}

/** Markdown drops a table's surplus cells and whatever is nested too deeply. Counting letters finds all such loss. */
function parse(text: string): Token[] | undefined {
  if (text.length > longest) return undefined;
  const tokens = parser.parse(text, {});
  const letters = (piece: string) => piece.replace(/[^\p{L}\u{e0000}-\u{e01ef}]+/gu, '').length;
  const kept = tokens.reduce((sum, { content, info }) => sum + letters(content + info), 0);
  return kept < letters(text) ? undefined : tokens;
}

function render(tokens: Token[], files: MarkdownProps['files']): ReactNode {
  const open: { token?: Token; children: ReactNode[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token, children: [] });
    else {
      const closed = token.nesting === -1 ? open.pop() : undefined;
      open.at(-1)!.children.push(closed ? container(closed.token!, closed.children, files) : leaf(token, files));
    }
  }
  return createElement(Fragment, null, ...open[0]!.children);
}

function container(token: Token, children: ReactNode[], files: MarkdownProps['files']): ReactNode {
  const content = createElement(Fragment, null, ...children);
  if (token.hidden) return content;
  if (token.tag === 'a')
    return (
      <Anchor token={token} files={files}>
        {content}
      </Anchor>
    );
  // The page has its own outline, in which a skill's headings take no part.
  if (token.type === 'heading_open') return <p className={`heading ${token.tag}`}>{content}</p>;
  if (token.tag === 'ol') return <ol start={Number(token.attrGet('start') ?? 1)}>{content}</ol>;
  return createElement(token.tag, token.tag === 'table' ? { tabIndex: 0 } : null, content);
}

function leaf(token: Token, files: MarkdownProps['files']): ReactNode {
  const text = <Plain text={token.content} />;
  switch (token.type) {
    case 'inline':
      return render(token.children ?? [], files);
    case 'softbreak':
      return ' ';
    case 'hardbreak':
    case 'hr':
      return createElement(token.tag);
    case 'code_inline':
      return <code>{text}</code>;
    case 'fence':
    case 'code_block':
      return (
        <pre>
          {token.info && (
            <small>
              <Plain text={token.info} />
            </small>
          )}
          {text}
        </pre>
      );
    case 'image':
      return (
        <span className="image">
          <ImageOff role="img" aria-label="An image that is not loaded:" /> {text} <Target token={token} />
        </span>
      );
    default:
      return text;
  }
}

function Anchor({ token, files, children }: { token: Token; files: MarkdownProps['files']; children: ReactNode }) {
  const href = String(token.attrGet('href'));
  const file = parser.normalizeLinkText(href).replace(/^\.\//, '');
  if (files?.paths.has(file) && !token.attrGet('title'))
    return <Link {...files.linkTo({ file, line: 0 })}>{children}</Link>;
  const isWeb = /^https?:\/\//i.test(href);
  return (
    <>
      {isWeb ? (
        <a href={href} target="_blank" rel="noopener noreferrer nofollow">
          {children}
        </a>
      ) : (
        children
      )}
      {token.markup !== 'autolink' && (
        <>
          {' '}
          <Target token={token} />
        </>
      )}
    </>
  );
}

/** Where a link or image points, and its title: text that an agent reads and a browser would not show. */
function Target({ token }: { token: Token }) {
  const address = parser.normalizeLinkText(String(token.attrGet('href') ?? token.attrGet('src')));
  return (
    <small>
      (<Plain text={[address, token.attrGet('title')].filter(Boolean).join(' ')} />)
    </small>
  );
}
