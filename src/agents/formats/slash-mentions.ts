const slashWord = /(?:^|\s)\/(\w[\w:.-]*)(?=$|[\s,;!?])/g;
const closingPunctuation = /[:.]+$/;

/** The names that a prompt types as `/name`, for an agent that shows the hook nothing else of a typed skill. */
export function slashMentions(prompt: string): string[] {
  return [...new Set(Array.from(prompt.matchAll(slashWord), ([, name]) => name!.replace(closingPunctuation, '')))];
}
