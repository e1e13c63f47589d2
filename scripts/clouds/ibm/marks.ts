import { markedNamePrefix, markTag } from '../../../constructs/ibm/names';
import type { MarkedKind } from '../../../constructs/ibm/step-inputs';
import { ClusterApi, markOf, type ClusterInfo } from './cluster-api';
import { unlessStatus } from '../../support/request';
import type { IbmSession } from './session';
import { taggedWith } from './tags';

/** A VPC or a COS instance. */
export interface Part {
  readonly id: string;
  readonly crn: string;
  readonly name: string;
  readonly createdAt: string;
  readonly resourceGroupId: string;
}

interface Listed {
  readonly id: string;
  readonly crn: string;
  readonly name: string;
  readonly created_at: string;
  readonly state?: string;
  readonly resource_group_id?: string;
  readonly resource_group?: { readonly id: string };
}

/** Cloud Object Storage, in IBM's catalog. */
const COS_SERVICE_ID = 'dff97f5c-bc5e-4455-b470-411c3edbe49c';

/** The region's VPCs, or the account's COS instances that have not failed or been deleted. */
export async function listParts(session: IbmSession, kind: MarkedKind): Promise<Part[]> {
  const limit = '100';
  const listed = await (kind === 'vpc'
    ? session.list<Listed>('vpc', '/vpcs', 'vpcs', { limit })
    : session.list<Listed>('resources', '/v2/resource_instances', 'resources', {
        limit,
        resource_id: COS_SERVICE_ID,
      }));
  return listed
    .filter(({ state = 'active' }) => state === 'active' || state === 'provisioning')
    .map(({ id, crn, name, ...rest }) => ({
      id,
      crn,
      name,
      createdAt: rest.created_at,
      resourceGroupId: rest.resource_group_id ?? rest.resource_group?.id ?? '',
    }));
}

/** Finds what carries the mark of one state. */
export class Marks {
  private tagged?: Promise<string[]>;

  constructor(
    private readonly session: IbmSession,
    private readonly stateId: string,
  ) {}

  /** The CRNs of the parts, in any region, whose mark has become a tag. */
  taggedParts(): Promise<string[]> {
    return (this.tagged ??= taggedWith(this.session, markTag(this.stateId)));
  }

  /** Newest first. There are several only if the provider repeated a request, and used the last. */
  async parts(kind: MarkedKind): Promise<Part[]> {
    const [all, tagged] = await Promise.all([listParts(this.session, kind), this.taggedParts()]);
    const prefix = markedNamePrefix(this.stateId);
    return all
      .filter(({ name, crn }) => name.startsWith(prefix) || tagged.includes(crn))
      .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  }

  /** A cluster's mark is a label of its pools. One that the API key may not read is another's. */
  async isOn({ id: clusterId, region, resourceGroup }: ClusterInfo): Promise<boolean> {
    const api = new ClusterApi({ clusterId, region, resourceGroupId: resourceGroup }, this.session);
    const pools = await unlessStatus(403, unlessStatus(404, api.pools()));
    return pools?.some((pool) => markOf(pool).startsWith(`${this.stateId}.`)) ?? false;
  }
}
