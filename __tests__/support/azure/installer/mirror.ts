import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import type { Request } from '../../loopback';
import { scratchFolder } from '../../scratch';
import type { Reply } from '../exchange';
import type { Installer } from '.';

const HOSTS = ['linux', 'linux-arm64', 'mac', 'mac-arm64'];
const ARM_HOSTS = ['linux', 'linux-amd64', 'mac', 'mac-arm64'];

/** The installer's downloads: `[…/<architecture>/clients/ocp]/<version>/<file>`. */
export class Mirror {
  fault?: 'bad-checksum' | 'cut';
  /** Versions that answer 404. */
  readonly missing = new Set<string>();
  private readonly archives = new Map<string, Promise<Buffer>>();

  constructor(private readonly installer: Installer) {}

  async serve({ url }: Request): Promise<Reply> {
    const [, version, file] = /\/(\d\.\d+\.\d+[^/]*)\/([^/]+)$/.exec(url.pathname) ?? [];
    const notFound = { status: 404, body: 'File not found' };
    if (!version || this.missing.has(version)) return notFound;
    const isArm = /\/(aarch64|arm64)\//.test(url.pathname);
    const archive = await this.archive(version, isArm ? 'arm64' : 'amd64');
    const names = (isArm ? ARM_HOSTS : HOSTS).map(
      (host) => `openshift-install-${host}-${version}.tar.gz`,
    );
    if (file === 'sha256sum.txt') {
      const sum = createHash('sha256').update(archive).digest('hex');
      const lines = [
        `${'0'.repeat(64)}  openshift-client-linux-${version}.tar.gz`,
        ...names.map((name) => `${sum}  ${name}`),
      ];
      return { status: 200, body: `${lines.join('\n')}\n` };
    }
    if (!names.includes(file!)) return notFound;
    // Trailing zeros leave the archive usable, so only the checksum can tell.
    const body =
      this.fault === 'bad-checksum' ? Buffer.concat([archive, Buffer.alloc(8)]) : archive;
    return { status: 200, body, cut: this.fault === 'cut' };
  }

  private archive(version: string, architecture: string) {
    const key = `${version} ${architecture}`;
    if (!this.archives.has(key)) {
      const cwd = scratchFolder({
        'README.md': '# OpenShift Install\n',
        'openshift-install': this.installer.program(version, architecture),
      });
      chmodSync(join(cwd, 'openshift-install'), 0o755);
      this.archives.set(
        key,
        create({ cwd, gzip: true }, ['README.md', 'openshift-install']).concat(),
      );
    }
    return this.archives.get(key)!;
  }
}
