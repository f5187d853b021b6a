import { triggerHeaders, triggerLimits, type Trigger } from '../../../../src/protocol/triggers.ts';
import { shellWord } from '../../../../src/text/wording.ts';
import { Copyable } from '../../components/copyable.tsx';
import { samplePayload } from './sample-payload.ts';

export function TriggerSecret({ trigger: { url, secret, fields } }: { trigger: Trigger & { secret: string } }) {
  const example = `body=${shellWord(JSON.stringify(samplePayload(fields)))} time=$(date +%s) id=$(openssl rand -hex 16)
signature=$(printf %s "$time.$id.$body" |
  openssl dgst -sha256 -hmac "$SECRET" -r | cut -c-64)
curl ${shellWord(url)} \\
  --json "$body" \\
  -H "${triggerHeaders.timestamp}: $time" \\
  -H "${triggerHeaders.delivery}: $id" \\
  -H "${triggerHeaders.signature}: sha256=$signature"`;
  return (
    <>
      <p>This is the trigger's secret. It is not shown again.</p>
      <Copyable what="the secret" text={secret} />
      <p>
        A delivery is a POST of JSON with a new id, signed within the last {triggerLimits.windowSeconds / 60} minutes.
        With the secret in <code>SECRET</code>:
      </p>
      <div className="signing-example">
        <Copyable what="the example" text={example} />
      </div>
    </>
  );
}
