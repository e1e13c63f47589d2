import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ResourceInstance } from '../../.gen/providers/ibm/resource-instance';
import { hcl } from '../core/expression';
import { referenceTo } from './references';
import { Tags, type TagSettings } from './tags';

export interface RegistryStorageProps extends TagSettings {
  /** False leaves an empty block, which keeps protecting an instance that was created before. */
  readonly create: boolean;
  readonly name: string;
  readonly resourceGroupId: string;
  readonly deletionProtection: boolean;
  readonly after?: readonly ITerraformDependable[];
}

/** The Cloud Object Storage instance in which IBM Cloud keeps the internal registry's images. */
export class RegistryStorage extends Construct {
  /** With one instance, or none. */
  readonly resource: ResourceInstance;
  readonly address: string;
  /** Undefined unless the instance is created. */
  readonly crn?: string;
  readonly tagged: ITerraformDependable;

  constructor(scope: Construct, id: string, props: RegistryStorageProps) {
    super(scope, id);
    const instance = new ResourceInstance(this, 'cos', {
      count: Number(props.create),
      name: props.name,
      service: 'cloud-object-storage',
      plan: 'standard',
      location: 'global',
      resourceGroupId: props.resourceGroupId,
      dependsOn: props.after && [...props.after],
      // An edit of the group is left for the cluster to refuse, which can name the field.
      lifecycle: props.deletionProtection
        ? { preventDestroy: true, ignoreChanges: ['resource_group_id'] }
        : undefined,
    });
    this.resource = instance;
    this.address = hcl`${instance}[0]`.code;
    if (props.create) this.crn = referenceTo(this, hcl`${instance}[0].id`);
    this.tagged = new Tags(this, 'tags', {
      ...props,
      resources: props.create ? hcl`${instance}` : undefined,
      lookUpAccessTagsOf: this.crn,
    }).done;
  }
}
