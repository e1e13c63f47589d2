import { TerraformDataSource, TerraformLocal, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { addressOf } from '../core/expressions';
import { Step } from '../core/step';
import { unknownIf } from './observed';
import type { AttachTagsInput, DetachTagInput, TagType } from './step-inputs';

export interface TagSettings {
  readonly tags: readonly string[];
  /** Left out: none. */
  readonly accessTags?: readonly string[];
  /** Chooses the tagging service's private endpoint. Left out: us-south. */
  readonly region?: string;
}

export interface TagsProps extends TagSettings {
  /** An expression for a list of resources, each with `crn` and `tags`. Left out: none. */
  readonly resources?: string;
  /** The CRN of a single resource. Left out for the parts of a VPC, which report `access_tags`. */
  readonly lookUpAccessTagsOf?: string;
}

/**
 * Attaches our tags and leaves those of others alone. The provider manages a resource's tags as a
 * whole, deletes a removed tag from the entire account, and hides its failures.
 */
export class Tags extends Construct {
  readonly done: ITerraformDependable;

  constructor(scope: Construct, id: string, props: TagsProps) {
    super(scope, id);
    const { resources = '[]', region = 'us-south' } = props;
    const lowered = (tags: readonly string[] = []): string[] =>
      props.resources ? [...new Set(tags.map((tag) => tag.toLowerCase()))] : [];
    const wanted = { user: lowered(props.tags), access: lowered(props.accessTags) };
    const all = (['user', 'access'] as const).flatMap((type) =>
      wanted[type].map((tag) => [`${type} ${tag}`, { type, tag }] as const),
    );
    const crns = `\${[for one in ${resources} : one.crn]}` as unknown as string[];

    // These are also the record of which tags are ours.
    const cleanup = new Step<DetachTagInput>(this, 'cleanup', {
      run: 'ibm/detach-tag',
      when: 'destroy',
      forEach: Object.fromEntries(all),
      input: { region, crns, type: '${each.value.type}' as TagType, tag: '${each.value.tag}' },
    });

    const observed = (tags: readonly string[], live: () => string): string => {
      if (tags.length === 0) return '';
      // IBM Cloud stores tags in lower case, and may drop blanks.
      const plain = JSON.stringify(tags.map((tag) => tag.replaceAll(' ', '')));
      const attached = `[for tag in coalesce(${live()}, []) : lower(replace(tag, " ", ""))]`;
      const isMissing = `anytrue([for one in ${resources} : length(setsubtract(${plain}, ${attached})) > 0])`;
      return tags.join(', ') + unknownIf(isMissing);
    };
    this.done = new Step<AttachTagsInput>(this, 'attached', {
      run: 'ibm/attach-tags',
      count: Number(all.length > 0),
      input: { region, crns, tags: wanted, areVpcParts: !props.lookUpAccessTagsOf },
      triggers: {
        crns,
        tags: observed(wanted.user, () => 'one.tags'),
        accessTags: observed(wanted.access, () => this.accessTagsOf(props.lookUpAccessTagsOf)),
      },
      dependsOn: [cleanup],
    });
  }

  private accessTagsOf(crn: string | undefined): string {
    if (!crn) return 'one.access_tags';
    const live = new TerraformDataSource(this, 'access', {
      terraformResourceType: 'ibm_resource_tag',
    });
    // Terraform puts off a look-up that refers directly to a resource with pending changes.
    live.addOverride('resource_id', new TerraformLocal(this, 'crn', crn).asString);
    live.addOverride('tag_type', 'access');
    return `${addressOf(live)}.tags`;
  }
}
