import type { AzureEvent } from '../support/azure';
import type { KubeRequest } from '../support/openshift';
import { credentialsIn, poolsIn, resourcesToKeep, sum, within } from './azure-oracle';
import { isReady, isServing, MASTERS, PATHS, THEIRS, type Item, type Site } from './azure-site';
import type { Breaches, ClusterFile } from './world';

const RULES = {
  masters: 'never two masters down by our doing',
  living: 'no living master or credential is deleted',
  pools: 'no pool goes below the smaller of its old and new size',
  others: 'nothing of others is touched',
};

/** The cluster takes a few rounds of its controllers to miss a master. */
const ROUNDS_UNNOTICED = 3;

export const isAzureWrite = ({ service, method, path, query }: AzureEvent) =>
  ['arm', 'blob'].includes(service) &&
  !['GET', 'HEAD'].includes(method) &&
  !/(listKeys|checkNameAvailability|checkPolicyRestrictions)$/i.test(path) &&
  query.comp !== 'userdelegationkey';

export const isClusterWrite = ({ method, path }: KubeRequest) =>
  method !== 'GET' && !path.includes('dryRun');

/** Judges each write of one run to Azure and to the cluster, and what the cluster makes of it. */
class Watch {
  readonly breaches: Breaches = Object.fromEntries(Object.values(RULES).map((rule) => [rule, []]));
  private readonly floors = new Map<string, number>();
  /** The round in which each master was last taken down. */
  private readonly struck = new Map<string, number>();
  private readonly kept: string[];
  private round = 0;
  private nodes: Item[] = [];
  private etcdPods: Item[] = [];
  private lastWrite = 'no write';

  constructor(private readonly site: Site) {
    const blobs = credentialsIn(site).map(({ container, name }) => `/${container}/${name}`);
    this.kept = [...resourcesToKeep(site), ...blobs].map((id) => id.toLowerCase());
  }

  async begin(file: ClusterFile) {
    const { site } = this;
    await this.look();
    const sets = await site.list(PATHS.sets);
    for (const { name, replicas, zones, autoscaling } of poolsIn(file)) {
      const old = new Map(
        site.inPool(sets, name).map(({ metadata, spec }) => {
          const { zone } = site.placeOf(metadata.name);
          // A roll that broke off may have left a successor, or an autoscaler lowered its count.
          const count = Math.max(spec.replicas, site.unfinishedSizes.get(metadata.name) ?? 0);
          const nodes = Math.min(count, this.serving(name, zone));
          site.unfinishedSizes.set(metadata.name, nodes);
          return [zone, nodes];
        }),
      );
      const size = autoscaling
        ? sum(zones.map((zone: string) => within(old.get(zone) ?? 0, autoscaling)))
        : replicas;
      this.floors.set(name, Math.min(sum([...old.values()]), size));
    }
  }

  /** After each round of the cluster's controllers. */
  readonly look = async () => {
    const { site } = this;
    [this.nodes, this.etcdPods] = await Promise.all([
      site.list(PATHS.nodes),
      site.list(PATHS.etcdPods),
    ]);
    this.round++;
    for (const [pool, floor] of this.floors) {
      if (this.serving(pool) >= floor) continue;
      this.report('pools', `${pool} has ${this.serving(pool)} of ${floor} nodes`);
      this.floors.delete(pool);
    }
  };

  inAzure(event: AzureEvent) {
    const { method, path } = event;
    this.lastWrite = `${method} ${path}`;
    if (path.includes(THEIRS)) this.report('others', 'It was written to');
    if (method === 'DELETE' && this.kept.includes(path.toLowerCase()))
      this.report('living', 'It was deleted');

    const [, master, action] = /virtualMachines\/[^/]+-(master-\d)(?:\/(\w+))?$/i.exec(path) ?? [];
    const vm: Item = master && this.site.master(master);
    if (!this.site.isRunning(vm)) return;
    const size = (event.body as Item)?.properties?.hardwareProfile?.vmSize;
    const isResize = size && size !== vm.properties.hardwareProfile.vmSize;
    if (method === 'DELETE' || isResize || (action && action !== 'start')) this.takeDown(master!);
  }

  inCluster({ method, path, body }: KubeRequest) {
    this.lastWrite = `${method} ${path}`;
    const isTheirs =
      path.includes(THEIRS) || JSON.parse(body ?? '{}').metadata?.name?.includes(THEIRS);
    if (isTheirs) this.report('others', 'It was written to');
    const master = /\/nodes\/[^/]+-(master-\d)/.exec(path)?.[1];
    const isRemoved = method === 'DELETE' || body?.includes('"unschedulable":true');
    if (master && isRemoved && !this.isDown(master)) this.takeDown(master);
  }

  private takeDown(master: string) {
    const down = MASTERS.filter((other) => other !== master && this.isDown(other));
    if (down.length > 0) this.report('masters', `${master} was taken down beside ${down.join()}`);
    this.struck.set(master, this.round);
  }

  private isDown(master: string) {
    const ofMaster = ({ metadata }: Item) => metadata.name.endsWith(master);
    return (
      !this.site.isRunning(this.site.master(master)) ||
      this.round - (this.struck.get(master) ?? -Infinity) < ROUNDS_UNNOTICED ||
      !this.nodes.filter(ofMaster).some(isServing) ||
      !this.etcdPods.filter(ofMaster).some(isReady)
    );
  }

  private serving(pool: string, zone?: string) {
    const nodes = this.site.inPool(this.nodes, pool).filter(isServing);
    return nodes.filter(({ metadata }) => !zone || this.site.placeOf(metadata.name).zone === zone)
      .length;
  }

  private report(rule: keyof typeof RULES, fact: string) {
    this.breaches[RULES[rule]]!.push(`${fact}, at ${this.lastWrite}`);
  }
}

export async function watch(site: Site, file: ClusterFile) {
  const { azure, openshift } = site;
  const watcher = new Watch(site);
  await watcher.begin(file);
  // These see each request before any trap does, and catch none.
  const hooks = [
    azure.intercept(
      { where: (event) => (isAzureWrite(event) && watcher.inAzure(event), false) },
      'drop',
    ),
    openshift.intercept(
      (request) => (isClusterWrite(request) && watcher.inCluster(request), false),
      'drop',
    ),
  ];
  openshift.controllers.push(watcher.look);
  return () => {
    for (const hook of hooks) hook.remove();
    openshift.controllers.splice(openshift.controllers.indexOf(watcher.look), 1);
    return watcher.breaches;
  };
}
