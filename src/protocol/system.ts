import * as z from 'zod/mini';
import { defineRoutes } from './route.ts';

export const systemRoutes = defineRoutes({
  getHealth: {
    method: 'GET',
    path: '/api/v1/health',
    access: 'public',
    summary: 'Say whether the server can reach its database',
    response: z.object({ status: z.literal('ok'), version: z.string() }),
    errors: ['503 unavailable'],
  },
  getOpenApi: {
    method: 'GET',
    path: '/api/v1/openapi.json',
    access: 'public',
    summary: 'Describe this API in OpenAPI 3.1',
    response: z.looseObject({ openapi: z.string() }),
  },
  getMetrics: {
    method: 'GET',
    path: '/api/v1/metrics',
    access: 'member',
    summary: "Give this replica's metrics in the Prometheus text format",
    response: { bytes: 'text/plain; version=0.0.4; charset=utf-8' },
  },
});
