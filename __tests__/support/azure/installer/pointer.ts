import { dataUrl } from '../ignition';

export const FIRST_PARTITION_MINOR = 19;

/** What the installer adds for the masters and the bootstrap machine. */
export const VAR_PARTITION = {
  storage: {
    disks: [
      {
        device: '/dev/disk/by-id/coreos-boot-disk',
        partitions: [{ label: 'var', number: 5, sizeMiB: 0, startMiB: 50_000 }],
      },
    ],
    filesystems: [
      {
        device: '/dev/disk/by-partlabel/var',
        format: 'xfs',
        mountOptions: ['defaults', 'prjquota'],
        path: '/var',
      },
    ],
  },
  systemd: {
    units: [
      {
        contents: '[Mount]\nWhere=/var\nWhat=/dev/disk/by-partlabel/var\n',
        enabled: true,
        name: 'var.mount',
      },
    ],
  },
};

/** `master.ign` or `worker.ign`. */
export function pointerConfig(domain: string, role: string, rootCa: string, minor: number) {
  const config = { merge: [{ source: `https://api-int.${domain}:22623/config/${role}` }] };
  const security = { tls: { certificateAuthorities: [{ source: dataUrl(rootCa) }] } };
  return JSON.stringify({
    ignition: { config, security, version: '3.2.0' },
    ...(role === 'master' && minor >= FIRST_PARTITION_MINOR && VAR_PARTITION),
  });
}
