import type { Weight } from './reference.ts';
import type { ReferenceSurroundings } from './surroundings.ts';

const seeAlsoHeading =
  /see also|related|further reading|learn more|next steps?|other skills|cross-?references?|alternatives?|optional|not (to use|for)\b|don't use|out of scope|参见|相关|另见|関連/i;
const requirementHeading = /prerequisite|requirements?\b|required|dependenc|前置|依赖|前提/i;

const aside =
  /\b(see also|related|optional(ly)?|instead|if (it is |it's )?(available|installed|present)|when (available|installed))\b|参见|另见|可选|改用/i;
/** These make the rest of a sentence advice, an example or something for the user to do. */
const hedge =
  /\b(suggest|offer|recommend|consider|mention)\w*|\b(can|could|may|might|not|never|don't|without|unlike|such as|for example|e\.g|(tell|ask|point|direct|remind)s? (the )?(user|them)|users? (to|should|runs?|invokes?))\b|不要|不用|建议/i;
const condition = /\b(if|when|whenever|unless|otherwise)\b|^\W*(for|to)\b|→|->|=>|如果|若|时[，,]|場合/i;
const laterCondition = /\b(if|when|whenever|unless)\b/i;
const requirement = /\b(requires?|required|prerequisite|must|depends on|relies on)\b|必须|必ず/i;

const filler = String.raw`(?:[\s:]+(?:the|an?|our|this|to|off|with|via|through|sibling|bundled|skills?|tool|and|then|[/$]?[\w:-]+(?:,| and))){0,5}[\s:(/$[]*$`;
const verbs = (english: string, others: string) =>
  new RegExp(String.raw`\b(?:${english})${filler}|(?:${others})[^，。]{0,6}$`, 'i');
/** These hand the work over, so the skill fails without the other. */
const invocation = verbs(
  'invok(?:e|es|ing)|run(?:s|ning)?|load(?:s|ing)?|call(?:s|ing)?|triggers?|execute|launch|activate|delegates?|dispatch|hand',
  '调用|运行|加载|执行',
);
const use = verbs('us(?:e|es|ing)|follow(?:ing)?|read|apply', '使用|读取|阅读');
const pointing =
  /\b(read|see|us(e|ing)|follow|load|consult|open|check|refer|apply)\w*|\b(per|in|at)\b|:\s*$|[^\0-\x7f]/i;
const describing = /^\W*(has|holds|contains|lists|defines|describes|explains)\b|[^\0-\x7f]/i;
const laterVerb = /^[^。]{0,12}を(実行|呼び出|使用|使っ|読み込)/;

/** Whether a skill that the text names here is one that the agent is told to use. */
export function weighName(place: ReferenceSurroundings): Weight {
  const { block, heading, before, after } = place;
  if (block === 'fence' || block === 'frontmatter' || block === 'table' || isAside(place) || hedge.test(before))
    return 'mention';
  const isConditional = condition.test(before) || laterCondition.test(after);
  if (invocation.test(before) || laterVerb.test(after) || requirement.test(before))
    return isConditional ? 'conditional' : 'required';
  return (use.test(before) || requirementHeading.test(heading)) && !isConditional ? 'required' : 'mention';
}

/** A path is written down to be opened, unless it stands in a "see also". */
export function weighPath(place: ReferenceSurroundings): Weight {
  if (isAside(place)) return 'mention';
  return place.block === 'table' || isIndexEntry(place) || condition.test(place.before) ? 'conditional' : 'required';
}

/** A list or table names a file for the reader to open. A sentence must say so, or not be in English. */
export function pointsAt({ block, before, after }: ReferenceSurroundings): boolean {
  return block !== 'paragraph' || pointing.test(before) || describing.test(after);
}

/** A list or table of links to other skills is an index. A link in a sentence is part of the instructions. */
export function weighLinkToSkill(place: ReferenceSurroundings): Weight {
  const isInSentence = place.block === 'paragraph' && weighPath(place) === 'required' && !hedge.test(place.before);
  return isInSentence && /\p{L}/u.test(place.before) ? 'required' : weighName(place);
}

/** Whether the agent is to call a tool that the text names. In a fence, one in quotes is data of an example. */
export function weighTool(place: ReferenceSurroundings, isQuoted: boolean): Weight {
  if (place.block === 'frontmatter') return 'required';
  return (place.block === 'fence' ? isQuoted : isAside(place) || hedge.test(place.before)) ? 'mention' : 'required';
}

function isAside({ heading, before, after }: ReferenceSurroundings): boolean {
  return seeAlsoHeading.test(heading) || aside.test(before) || aside.test(after);
}

function isIndexEntry({ block, before }: ReferenceSurroundings): boolean {
  return block === 'item' && !/\p{L}/u.test(before);
}
