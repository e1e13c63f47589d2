import { IAM } from '@aws-sdk/client-iam';
import { Route53 } from '@aws-sdk/client-route-53';
import { fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import type { AwsAccess, AwsTarget } from '../../../config/shared-tags/aws';
import type { Tags } from '../../../config/shared-tags/target';
import { call, clientSettings, type ClientSettings } from './connection';

export type TagList = readonly { Key?: string; Value?: string }[] | undefined;

/** The tags of one hosted zone, role or instance profile. */
export interface TagStore {
  read(): Promise<TagList>;
  add(tags: Tags): Promise<unknown>;
  remove(keys: string[]): Promise<unknown>;
}

export function toList(tags: Tags): { Key: string; Value: string }[] {
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}

interface GlobalClient {
  readonly config: {
    endpointProvider(parameters: { Region: string }): {
      properties?: { authSchemes?: { signingRegion?: string }[] };
    };
  };
}

/**
 * IAM and Route 53 take signatures for one region of each partition. The SDK knows which, but
 * signs for the client's own region once an endpoint is given.
 */
function globalClient<Client extends GlobalClient>(
  settings: ClientSettings,
  create: (settings: ClientSettings) => Client,
): Client {
  const client = create(settings);
  const { properties } = client.config.endpointProvider({ Region: settings.region });
  const region = properties?.authSchemes?.[0]?.signingRegion;
  return settings.endpoint && region ? create({ ...settings, region }) : client;
}

function iamClient(access: AwsAccess): IAM {
  return globalClient(clientSettings(access, 'iam'), (settings) => new IAM(settings));
}

function roleStore(access: AwsAccess, RoleName: string, subject: string): TagStore {
  const iam = iamClient(access);
  return {
    read: () =>
      call('iam:GetRole', subject, async () => (await iam.getRole({ RoleName })).Role?.Tags),
    add: (tags) =>
      call('iam:TagRole', subject, () => iam.tagRole({ RoleName, Tags: toList(tags) })),
    remove: (TagKeys) => call('iam:UntagRole', subject, () => iam.untagRole({ RoleName, TagKeys })),
  };
}

function profileStore(access: AwsAccess, InstanceProfileName: string, subject: string): TagStore {
  const iam = iamClient(access);
  const profile = { InstanceProfileName };
  return {
    read: () =>
      call('iam:GetInstanceProfile', subject, async () => {
        return (await iam.getInstanceProfile(profile)).InstanceProfile?.Tags;
      }),
    add: (tags) =>
      call('iam:TagInstanceProfile', subject, () =>
        iam.tagInstanceProfile({ ...profile, Tags: toList(tags) }),
      ),
    remove: (TagKeys) =>
      call('iam:UntagInstanceProfile', subject, () =>
        iam.untagInstanceProfile({ ...profile, TagKeys }),
      ),
  };
}

function assumed(access: AwsAccess, RoleArn: string): ReturnType<typeof fromTemporaryCredentials> {
  const assume = fromTemporaryCredentials({
    params: { RoleArn, RoleSessionName: 'openshift-cdktf' },
    clientConfig: clientSettings(access, 'sts'),
  });
  return (properties) => call('sts:AssumeRole', RoleArn, () => assume(properties));
}

function zoneStore(access: AwsAccess, ResourceId: string, subject: string): TagStore {
  const credentials = access.hostedZoneRole ? assumed(access, access.hostedZoneRole) : undefined;
  const route53 = globalClient(
    clientSettings(access, 'route53'),
    (settings) => new Route53({ ...settings, credentials }),
  );
  const zone = { ResourceType: 'hostedzone', ResourceId } as const;
  const change = (edit: object): Promise<unknown> =>
    call('route53:ChangeTagsForResource', subject, () =>
      route53.changeTagsForResource({ ...zone, ...edit }),
    );
  return {
    async read() {
      await call('route53:GetHostedZone', subject, () => route53.getHostedZone({ Id: ResourceId }));
      return call('route53:ListTagsForResource', subject, async () => {
        return (await route53.listTagsForResource(zone)).ResourceTagSet?.Tags;
      });
    },
    add: (tags) => change({ AddTags: toList(tags) }),
    remove: (RemoveTagKeys) => change({ RemoveTagKeys }),
  };
}

/** For any target but a subnet, which the provider tags. */
export function tagStore(access: AwsAccess, { type, name }: AwsTarget): TagStore {
  const open = type === 'role' ? roleStore : type === 'hosted zone' ? zoneStore : profileStore;
  return open(access, name, `the ${type} ${name}`);
}
