/** What every answer of the scripted model claims to have used. */
export const usage = { input_tokens: 100, output_tokens: 20 };
const totalTokens = usage.input_tokens + usage.output_tokens;

/** How each API words a step, by the end of its path: the text of an event stream, or one JSON value. */
export const protocols = {
  '/v1/messages': (step, number, body) => typedStream(claudeEvents(step, number, body.model)),
  '/v1/responses': (step, number) => typedStream(codexEvents(step, number)),
  '/v1/chat/completions': chatCompletion,
  ':streamGenerateContent': (step, number) => dataLine(geminiContent(step, number)),
  ':generateContent': geminiContent,
};

/** Codex may list its tools in an input item. Gemini sends groups of tools, which can be empty. */
export function offersTools(body) {
  const tools = [body, ...(Array.isArray(body.input) ? body.input : [])].flatMap((holder) => holder.tools ?? []);
  return tools.some((tool) => tool.functionDeclarations?.length || tool.name || tool.type);
}

const dataLine = (value) => `data: ${JSON.stringify(value)}\n\n`;
const typedStream = (events) => events.map((event) => `event: ${event.type}\n${dataLine(event)}`).join('');

function claudeEvents(step, number, model) {
  const blocks = [
    step.text && [
      { type: 'text', text: '' },
      { type: 'text_delta', text: step.text },
    ],
    step.tool && [
      { type: 'tool_use', id: `toolu_${number}`, name: step.tool, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(step.input ?? {}) },
    ],
  ].filter(Boolean);
  return [
    {
      type: 'message_start',
      message: {
        id: `msg_${number}`,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage: { ...usage, output_tokens: 0 },
      },
    },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: step.tool ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

function codexEvents(step, number) {
  const call = { call_id: `call_${number}`, name: step.tool, namespace: step.namespace };
  const items = [
    step.text && {
      type: 'message',
      id: `msg_${number}`,
      role: 'assistant',
      content: [{ type: 'output_text', text: step.text }],
    },
    step.tool &&
      (typeof step.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: step.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(step.input ?? {}) }),
  ].filter(Boolean);
  const id = `resp_${number}`;
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    {
      type: 'response.completed',
      response: { id, usage: { ...usage, total_tokens: totalTokens } },
    },
  ];
}

function chatCompletion(step, number, { model, stream }) {
  const message = { role: 'assistant', content: step.text ?? null };
  if (step.tool) {
    const type = typeof step.input === 'string' ? 'custom' : 'function';
    const input = type === 'custom' ? { input: step.input } : { arguments: JSON.stringify(step.input ?? {}) };
    message['tool_calls'] = [{ index: 0, id: `call_${number}`, type, [type]: { name: step.tool, ...input } }];
  }
  const ending = { finish_reason: step.tool ? 'tool_calls' : 'stop' };
  const spent = {
    usage: { prompt_tokens: usage.input_tokens, completion_tokens: usage.output_tokens, total_tokens: totalTokens },
  };
  const envelope = (object, choice, rest = {}) => ({
    id: `chat_${number}`,
    object,
    created: 0,
    model,
    choices: [{ index: 0, ...choice }],
    ...rest,
  });
  if (!stream) return envelope('chat.completion', { message, ...ending }, spent);
  const chunks = [
    envelope('chat.completion.chunk', { delta: message, finish_reason: null }),
    envelope('chat.completion.chunk', { delta: {}, ...ending }, spent),
  ];
  return `${chunks.map(dataLine).join('')}data: [DONE]\n\n`;
}

function geminiContent(step, number) {
  const parts = [
    step.text && { text: step.text },
    step.tool && { functionCall: { id: `call_${number}`, name: step.tool, args: step.input ?? {} } },
  ].filter(Boolean);
  return {
    responseId: `response_${number}`,
    candidates: [{ index: 0, finishReason: 'STOP', content: { role: 'model', parts } }],
    usageMetadata: {
      promptTokenCount: usage.input_tokens,
      candidatesTokenCount: usage.output_tokens,
      totalTokenCount: totalTokens,
    },
  };
}
