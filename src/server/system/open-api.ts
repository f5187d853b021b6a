import * as z from 'zod/mini';
import { errorSchema } from '../../protocol/errors.ts';
import { errorsOf } from '../../protocol/route-errors.ts';
import { isBytes, isLines, type Route, type RouteTable } from '../../protocol/route.ts';
import { groupBy } from '../../text/order.ts';

const signedIn = [{ token: [] }, { session: [] }];

/** The table of routes as an OpenAPI 3.1 document. `x-access` says who may call each. */
export function describeApi(routes: RouteTable, version: string, url: string) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [name, route] of Object.entries(routes)) {
    (paths[route.path.replace(/:(\w+)/g, '{$1}')] ??= {})[route.method.toLowerCase()] = {
      operationId: name,
      summary: route.summary,
      'x-access': route.access,
      security: securityOf(route),
      parameters: parametersOf(route),
      requestBody: route.body && { required: true, content: contentOf(route.body, 'input') },
      responses: { ...successOf(route), ...failuresOf(route) },
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Skillmoat team server', version },
    servers: [{ url }],
    paths,
    components: {
      schemas: { Error: jsonSchema(errorSchema, 'output') },
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: 'skillmoat.session_token' },
      },
    },
  };
}

function securityOf({ access, credential = 'authorization' }: Route): object[] {
  if (access === 'machine') return credential === 'authorization' ? [{ token: [] }] : [];
  return access === 'public' ? [] : access === 'directory' ? [...signedIn, {}] : signedIn;
}

function parametersOf({ path, params, query, credential = 'authorization' }: Route): object[] {
  const inPath = (params && jsonSchema(params, 'input').properties) ?? {};
  const inQuery = query && jsonSchema(query, 'input');
  const text = { type: 'string' };
  return [
    ...(path.match(/(?<=:)\w+/g) ?? []).map((name) => ({
      name,
      in: 'path',
      required: true,
      schema: inPath[name] ?? text,
    })),
    ...Object.entries(inQuery?.properties ?? {}).map(([name, schema]) => ({
      name,
      in: 'query',
      required: inQuery?.required?.includes(name) ?? false,
      schema,
    })),
    ...(credential === 'authorization' ? [] : [{ name: credential, in: 'header', required: true, schema: text }]),
  ];
}

function successOf({ response }: Route): object {
  if (!response) return { 204: { description: 'Done' } };
  if (response === 'socket') return { 101: { description: 'A WebSocket' } };
  if (response === 'redirect') return { 302: { description: 'A redirect' } };
  if (!isLines(response)) return { 200: { description: 'Success', content: contentOf(response, 'output') } };
  const content = { 'application/x-ndjson': { schema: jsonSchema(response.lines, 'output') } };
  return { 200: { description: 'One value a line, then `{"end":true}`', content } };
}

/** One response a status, whose `x-codes` lists the codes that come with it. */
function failuresOf(route: Route): object {
  const content = { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } };
  const byStatus = [...groupBy(errorsOf(route), (refusal) => refusal.slice(0, 3))].map(([status, refusals]) => {
    const codes = refusals.map((refusal) => refusal.slice(4));
    return [status, { description: codes.map((code) => `\`${code}\``).join(', '), 'x-codes': codes, content }] as const;
  });
  const description =
    "A runner's refusal, with the runner's code and `details.kind`. It may come with a status that is listed too";
  return { ...Object.fromEntries(byStatus), ...(route.asksRunner && { default: { description, content } }) };
}

function contentOf(shape: NonNullable<Route['body']>, io: 'input' | 'output'): object {
  return isBytes(shape) ? { [shape.bytes]: {} } : { 'application/json': { schema: jsonSchema(shape, io) } };
}

function jsonSchema(schema: z.core.$ZodType, io: 'input' | 'output') {
  const { $schema: _, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return described;
}
