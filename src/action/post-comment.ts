import { ignoring } from '../error.ts';
import { keyOf } from '../files/hash.ts';
import { gh } from '../git/gh.ts';
import type { Checkout } from '../git/worktree.ts';

export interface CommentTarget {
  /** `OWNER/NAME`. */
  repository: string;
  number: number;
}

/**
 * Keeps one comment for each project of a pull request. With `onlyUpdate`, none is started: there is nothing to say,
 * but what was said of an earlier commit must not stand.
 */
export async function postComment(
  checkout: Checkout,
  { repository, number }: CommentTarget,
  { folder, text, onlyUpdate }: { folder: string; text: string; onlyUpdate: boolean },
): Promise<void> {
  const marker = `<!-- skillmoat ${keyOf(folder)} -->`;
  const comments = `repos/${repository}/issues/${number}/comments`;
  // Anyone can write the marker, so the author counts too.
  const author = await ownLogin(checkout);
  const isByUs = author ? `.user.login == ${JSON.stringify(author)}` : '.user.type == "Bot"';
  const filter = `.[] | select(${isByUs} and (.body | startswith("${marker}"))) | .id`;
  const [id] = (await gh(['api', `${comments}?per_page=100`, '--paginate', '--jq', filter], checkout)).split('\n');
  if (!id && onlyUpdate) return;
  const [method, path] = id ? ['PATCH', `repos/${repository}/issues/comments/${id}`] : ['POST', comments];
  const body = JSON.stringify({ body: `${marker}\n${text}` });
  await gh(['api', path, '--method', method, '--input', '-', '--silent'], checkout, body);
}

/** A workflow's or an app's token belongs to no user, and is refused this. */
function ownLogin(checkout: Checkout): Promise<string | undefined> {
  return gh(['api', 'user', '--jq', '.login'], checkout).catch(ignoring('gh_failed'));
}
