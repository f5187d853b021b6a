import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { launch } from 'puppeteer-core';
import type { Machine } from './machine.ts';

/**
 * Starts the machine's Firefox, through WebDriver BiDi. Its background services are off, it resolves no name, and
 * whatever is not for loopback goes to a proxy that hangs up. Call `close` after.
 */
export async function launchFirefox(machine: Machine) {
  const deadEnd = createServer((socket) => socket.destroy()).unref();
  await once(deadEnd.listen(0, '127.0.0.1'), 'listening');
  const { port } = deadEnd.address() as AddressInfo;
  const folders = process.env.PATH!.split(delimiter);
  const candidates = ['firefox-esr', 'firefox'].flatMap((name) => folders.map((folder) => join(folder, name)));
  return launch({
    browser: 'firefox',
    executablePath: candidates.find(existsSync),
    env: { ...machine.env, MOZ_CRASHREPORTER_DISABLE: '1', MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    defaultViewport: { width: 1280, height: 800 },
    timeout: 90_000,
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': port,
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'services.settings.server': 'data:,#remote-settings-dummy/v1',
      'app.normandy.enabled': false,
      'browser.region.network.url': '',
      'dom.push.connection.enabled': false,
      'toolkit.telemetry.enabled': false,
      'ui.prefersReducedMotion': 1,
    },
  });
}
