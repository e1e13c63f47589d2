import type { PartSpec } from './part-spec';

export interface WantedVersion {
  readonly openshiftVersion: string;
}

export const version: PartSpec<WantedVersion> = {
  wanted: ({ openshiftVersion }) => ({ openshiftVersion }),
  disrupts: (now, before) =>
    now.openshiftVersion === before.openshiftVersion
      ? undefined
      : `every node, which the upgrade to ${now.openshiftVersion} drains and reboots in turn`,
};
