import type { InstallerRef } from '../install-config/installer-ref';
import { isAtLeast } from '../install-config/release';
import { architectureOf } from './pools';
import type { AzureUpiConfig } from './schema';

export function installerOf(config: AzureUpiConfig): InstallerRef {
  const { installConfig, openshiftVersion: version } = config;
  // Older releases have one stream, and a cluster of theirs keeps its image whatever the file says.
  const stream = isAtLeast(version, '4.21') && installConfig.osImageStream;
  return {
    ...config.installer,
    version,
    architecture: architectureOf(installConfig),
    stream: stream ? String(stream) : undefined,
  };
}
