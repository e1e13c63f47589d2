import type { PartSpec } from './part-spec';

export interface WantedManifests {
  readonly folder: string;
  /** A digest of each object, by its identity. */
  readonly objects: Readonly<Record<string, string>>;
}

/** The kinds that the Machine Config Operator carries to the nodes. */
export const REACHES_NODES =
  /^((MachineConfig|KubeletConfig|ContainerRuntimeConfig)\.machineconfiguration|(Proxy|Image|Node|ImageDigestMirrorSet|ImageTagMirrorSet)\.config|ImageContentSourcePolicy\.operator)\.openshift\.io /;

export const manifests: PartSpec<WantedManifests> = {
  wanted: ({ extraManifestsFolder = '', extraManifestObjects = {} }) => ({
    folder: extraManifestsFolder,
    objects: extraManifestObjects,
  }),
  disrupts(now, before) {
    const edited = Object.keys(now.objects).filter(
      (id) => REACHES_NODES.test(id) && now.objects[id] !== before.objects[id],
    );
    return edited.length > 0
      ? `the nodes, which may reboot in turn for ${edited.join(', ')}`
      : undefined;
  },
};
