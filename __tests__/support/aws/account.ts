export type Tags = Record<string, string>;

export const OWN_ACCOUNT = '123456789012';

const field = (xml: string, name: string) => new RegExp(`<${name}>([^<]*)`).exec(xml)![1]!;

function tagsIn(xml: string): Tags {
  const keys = [...xml.matchAll(/<key>([^<]*)/gi)];
  const values = [...xml.matchAll(/<value>([^<]*)/gi)];
  return Object.fromEntries(keys.map((key, index) => [key[1], values[index]![1]]));
}

function numbered(prefix: string, tags: Tags): Tags {
  return Object.fromEntries(
    Object.entries(tags).flatMap(([key, value], index) => [
      [`${prefix}.${index + 1}.Key`, key],
      [`${prefix}.${index + 1}.Value`, value],
    ]),
  );
}

/** Something that exists before a cluster does. */
export interface Existing {
  readonly name: string;
  tags(): Promise<Tags>;
  tag(tags: Tags): Promise<unknown>;
  /** Only for a role or an instance profile. */
  untag?(key: string): Promise<unknown>;
  remove(): Promise<unknown>;
}

/** Sets up and reads one account and region of moto, past the proxy and its log. */
export class Account {
  private vpc?: Promise<string>;
  private subnets = 0;

  constructor(
    private readonly url: string,
    private readonly region: string,
    private readonly id: string,
  ) {}

  async subnet(tags: Tags = {}) {
    const ec2 = (Action: string, rest: Tags) => this.query('ec2', { Action, ...rest });
    this.vpc ??= ec2('CreateVpc', { CidrBlock: '10.0.0.0/16' }).then((xml) => field(xml, 'vpcId'));
    const CidrBlock = `10.0.${this.subnets++}.0/24`;
    const name = field(await ec2('CreateSubnet', { VpcId: await this.vpc, CidrBlock }), 'subnetId');
    return tagged(tags, {
      name,
      tags: async () => tagsIn(await ec2('DescribeSubnets', { 'SubnetId.1': name })),
      tag: (more) => ec2('CreateTags', { 'ResourceId.1': name, ...numbered('Tag', more) }),
      remove: () => ec2('DeleteSubnet', { SubnetId: name }),
    });
  }

  role(name: string, tags: Tags = {}) {
    return this.iam('Role', name, tags, { AssumeRolePolicyDocument: '{}' });
  }

  profile(name: string, tags: Tags = {}) {
    return this.iam('InstanceProfile', name, tags);
  }

  async zone(tags: Tags = {}) {
    const route53 = (method: string, path: string, root?: string, xml?: string) =>
      this.send('route53', method, `/2013-04-01/${path}`, root && `<${root}>${xml}</${root}>`);
    const request = '<Name>example.com</Name><CallerReference>test</CallerReference>';
    const created = await route53('POST', 'hostedzone', 'CreateHostedZoneRequest', request);
    const name = field(created, 'Id').replace('/hostedzone/', '');
    const path = `tags/hostedzone/${name}`;
    return tagged(tags, {
      name,
      tags: async () => tagsIn(await route53('GET', path)),
      tag(more) {
        const list = Object.entries(more).map(
          ([key, value]) => `<Tag><Key>${key}</Key><Value>${value}</Value></Tag>`,
        );
        const xml = `<AddTags>${list.join('')}</AddTags>`;
        return route53('POST', path, 'ChangeTagsForResourceRequest', xml);
      },
      remove: () => route53('DELETE', `hostedzone/${name}`),
    });
  }

  private async iam(type: string, name: string, tags: Tags, required: Tags = {}) {
    const iam = (verb: string, rest: Tags = {}) =>
      this.query('iam', { Action: verb + type, [`${type}Name`]: name, ...rest });
    await iam('Create', required);
    return tagged(tags, {
      name,
      tags: async () => tagsIn(await iam('Get')),
      tag: (more) => iam('Tag', numbered('Tags.member', more)),
      untag: (key) => iam('Untag', { 'TagKeys.member.1': key }),
      remove: () => iam('Delete'),
    });
  }

  private query(service: string, parameters: Tags) {
    return this.send(service, 'POST', '/', new URLSearchParams(parameters));
  }

  private async send(
    service: string,
    method: string,
    path: string,
    body?: string | URLSearchParams,
  ) {
    // moto finds the service and region in the signature, which it does not verify.
    const authorization = `AWS4-HMAC-SHA256 Credential=test/20260101/${this.region}/${service}/aws4_request, SignedHeaders=host, Signature=0`;
    const headers = { authorization, 'x-moto-account-id': this.id };
    const response = await fetch(this.url + path, { method, headers, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`moto refused ${path} ${body}: ${text}`);
    return text;
  }
}

async function tagged(tags: Tags, resource: Existing) {
  if (Object.keys(tags).length > 0) await resource.tag(tags);
  return resource;
}
