const bucketSeconds = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, Infinity];

interface Gauge {
  help: string;
  read: () => number | Promise<number>;
}

/** This replica's figures, in the Prometheus text format. Labels are route names, so their number is bounded. */
export class Metrics {
  readonly #requests = new Map<string, number>();
  readonly #durations = new Map<string, { buckets: number[]; sum: number }>();
  readonly #gauges = new Map<string, Gauge>();

  /** Adds a figure that is read at each scrape. */
  gauge(name: string, help: string, read: Gauge['read']): void {
    this.#gauges.set(name, { help, read });
  }

  countRequest(route: string, status: number, seconds: number): void {
    const labels = `route="${route}",status="${status}"`;
    this.#requests.set(labels, (this.#requests.get(labels) ?? 0) + 1);
    const { buckets, sum } = this.#durations.get(route) ?? { buckets: bucketSeconds.map(() => 0), sum: 0 };
    this.#durations.set(route, {
      buckets: buckets.map((count, at) => count + Number(seconds <= bucketSeconds[at]!)),
      sum: sum + seconds,
    });
  }

  async render(): Promise<string> {
    const [requests, duration] = ['skillmoat_http_requests_total', 'skillmoat_http_request_duration_seconds'];
    const lines = [
      ...heading(requests, 'counter', 'Requests answered.'),
      ...[...this.#requests].map(([labels, count]) => `${requests}{${labels}} ${count}`),
      ...heading(duration, 'histogram', 'Time until the answer begins.'),
      ...[...this.#durations].flatMap(([route, { buckets, sum }]) => [
        ...bucketSeconds.map(
          (most, at) => `${duration}_bucket{route="${route}",le="${most === Infinity ? '+Inf' : most}"} ${buckets[at]}`,
        ),
        `${duration}_sum{route="${route}"} ${sum}`,
        `${duration}_count{route="${route}"} ${buckets.at(-1)}`,
      ]),
    ];
    for (const [name, { help, read }] of this.#gauges)
      lines.push(...heading(name, 'gauge', help), `${name} ${await read()}`);
    return `${lines.join('\n')}\n`;
  }
}

function heading(name: string, type: string, help: string): string[] {
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`];
}
