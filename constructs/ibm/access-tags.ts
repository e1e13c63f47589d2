import { Construct } from 'constructs';
import { ResourceTag } from '../../.gen/providers/ibm/resource-tag';

export interface AccessTagsProps {
  readonly tags: readonly string[];
  /** CRNs by construct ID. */
  readonly resources: Readonly<Record<string, string | undefined>>;
}

/** Access tags for resources that take none themselves. */
export class AccessTags extends Construct {
  constructor(scope: Construct, id: string, { tags, resources }: AccessTagsProps) {
    super(scope, id);
    for (const [name, crn] of Object.entries(resources)) {
      if (!crn || tags.length === 0) continue;
      new ResourceTag(this, name, { resourceId: crn, tags: [...tags], tagType: 'access' });
    }
  }
}
