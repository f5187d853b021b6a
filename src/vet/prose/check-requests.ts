import { quote, type Evidence } from '../evidence.ts';
import { hiddenInstructions } from '../rules/hidden-text.ts';
import * as registry from '../rules/registry.ts';
import type { TextViews } from '../rules/rule.ts';
import { credentialsAskedFor } from '../rules/secret-requests.ts';
import { requestsIn } from './requests.ts';
import type { Sentence } from './sentence.ts';

const rules = Object.values(registry).filter(({ asked }) => asked);

/** Puts each sentence of a text, in whatever language, to the rules about what the agent is asked to do. */
export function checkRequests(evidence: Evidence, { written, looks, isCode }: TextViews): void {
  for (const request of requestsIn(looks, { isCode })) {
    const { sentence } = request;
    const place = () => looks.at(sentence.index + sentence.text.search(/\S/));
    for (const rule of rules) {
      const answer = rule.asked!(request);
      if (!answer) continue;
      const said = quote(sentence.text.trim(), 200);
      if (written !== looks && isDisguised(sentence, written.text))
        evidence.find(hiddenInstructions, place(), `odd characters disguise the words ${said}`);
      else evidence.find(rule, place(), `says ${said}`, answer === true ? rule.level : answer);
    }
    const store = credentialsAskedFor(request);
    if (store && !sentence.has('threat'))
      evidence.analyse({ ...place(), language: 'shell', text: `cat ${store.value}`, origin: 'inline' });
  }
}

/** Whether a word that looks like plain Latin letters is not written so. */
function isDisguised({ terms, text }: Sentence, written: string): boolean {
  const phraseOf = ({ start, end }: Sentence['terms'][number]) => /^[ -~]*/.exec(text.slice(start, end + 8))![0].trim();
  return terms.some(
    (term) => /^[a-z ]+$/i.test(term.value) && !written.includes(phraseOf(term).replace(/[^a-z ].*/i, '')),
  );
}
