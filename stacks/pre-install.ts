import { TerraformOutput } from 'cdktf';
import type { Construct } from 'constructs';
import { fieldValues } from '../config/fields';
import { preInstall, type PreInstallConfig } from '../config/pre-install';
import { manifestFiles } from '../config/pre-install/manifests';
import { metadataJson } from '../config/pre-install/metadata';
import { AzureSharedTags } from '../constructs/azure/shared-tags';
import { StackDeclarations } from '../constructs/core/declarations';
import { Guard } from '../constructs/core/guard';
import { literal } from '../constructs/core/literal';
import { StateOwner } from '../constructs/core/state-owner';
import type { Holdable } from '../constructs/hooks/hold-back';
import type { SharedTags } from '../constructs/hooks/shared-tags';
import { ClusterStack, type ClusterStackProps } from './cluster-stack';
import { machinesTopology } from './machines-topology';

function addHook(stack: Construct, config: PreInstallConfig): SharedTags | undefined {
  const holds = (element: Holdable): boolean => !(element instanceof Guard);
  if (config.platform === 'ibmcloud') return undefined;
  if (config.platform === 'azure') {
    return new AzureSharedTags(stack, 'shared_tags', { ...config, holds });
  }
  const { AwsSharedTags } =
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- only AWS needs its bindings
    require('../constructs/aws/shared-tags') as typeof import('../constructs/aws/shared-tags');
  return new AwsSharedTags(stack, 'shared_tags', { ...config, holds });
}

/** Prepares a cluster whose infrastructure is built elsewhere. */
export class PreInstallStack extends ClusterStack {
  constructor(scope: Construct, id: string, props: ClusterStackProps<PreInstallConfig>) {
    super(scope, id, props.backend);
    const { config } = props;
    const hook = addHook(this, literal(config));

    // From the moment a tag may have been written, an edit must not lose track of it.
    const after = hook?.checked ?? [];
    const fields = fieldValues(preInstall.fields, config);
    new Guard(this, 'guard', { fields, after, deletionProtection: true });
    const identity = `${config.infraID} on ${config.platform}`;
    new StateOwner(this, 'owner', { kind: 'pre-install', cluster: identity, after });
    const declarations = StackDeclarations.of(this);
    declarations.addCluster(this, { kind: 'pre-install', identity, config, samples: [] });

    const metadata = metadataJson(config);
    if (metadata) {
      new TerraformOutput(this, 'metadata', {
        description: 'metadata.json, for openshift-install destroy cluster',
        value: literal(metadata),
      });
    }
    if (config.platform === 'ibmcloud') {
      declarations.addTopology(this, machinesTopology(config));
      new TerraformOutput(this, 'manifests', {
        description: "Machines and MachineSets, by their paths in the installer's folder",
        value: literal(manifestFiles(config)),
      });
    }
  }
}
