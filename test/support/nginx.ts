import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { expect } from 'vitest';
import type { Machine } from './machine.ts';

/** A port on loopback that was free a moment ago. */
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/**
 * A real nginx with a certificate of its own, at `port` on loopback, in front of servers at `replicaPorts`. Its `location`
 * block is the one in the deployment guide. Call `stop` after.
 */
export async function startNginx(machine: Machine, port: number, replicaPorts: number[]) {
  const guide = readFileSync(new URL('../../docs/guides/deploy.md', import.meta.url), 'utf8');
  const [, location] = /```nginx\n(location [^`]+)```/.exec(guide)!;
  const folder = machine.folder('nginx', {
    'nginx.conf': `daemon off;
      master_process off;
      ${process.getuid?.() === 0 ? 'user root;' : ''}
      pid nginx.pid;
      events {}
      http {
        access_log off;
        ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
        upstream skillmoat { ${replicaPorts.map((each) => `server 127.0.0.1:${each};`).join(' ')} }
        server {
          listen 127.0.0.1:${port} ssl;
          ssl_certificate certificate.pem;
          ssl_certificate_key key.pem;
          ${location.replace('127.0.0.1:7480', 'skillmoat')}
        }
      }`,
  });
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout key.pem -out certificate.pem';
  execFileSync('openssl', [...request.split(' '), '-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'], {
    cwd: folder.path,
    stdio: 'pipe',
  });
  // Debian keeps it off an ordinary user's path.
  const program = existsSync('/usr/sbin/nginx') ? '/usr/sbin/nginx' : 'nginx';
  const { child, output, done } = folder.start(program, ['-p', `${folder.path}/`, '-c', 'nginx.conf', '-e', 'stderr']);
  const state = () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => (socket.destroy(), 'listening'),
      () => output.stderr,
    );
  };
  await expect.poll(state, { timeout: 30_000 }).toBe('listening');
  return { certificate: folder.join('certificate.pem'), stop: () => (child.kill(), done) };
}
