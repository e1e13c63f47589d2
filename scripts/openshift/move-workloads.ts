import { parseDocument } from 'yaml';
import { canonicalJson } from '../../config/fields';
import { readClusterVersion } from './cluster-version';
import {
  INFRA_PODS,
  isOnInfra,
  MONITORING_CONFIG,
  monitoringComponents,
  ON_INFRA,
  REGISTRY_CONFIG,
} from './infra-workloads';
import type { Kubernetes } from './kubernetes';
import { update } from './merge-patch';
import type { KubeObject } from './objects';
import { DEFAULT_ROUTER, type Router } from './router';

type Direction = 'onto' | 'off';

interface PodPlacement {
  readonly nodeSelector?: object;
  readonly tolerations?: readonly object[];
}

/** What to change in a component's settings. A placement of the user's own stays. */
function moved({ nodeSelector, tolerations }: PodPlacement, direction: Direction): PodPlacement {
  if (direction === 'onto') return nodeSelector || tolerations ? {} : INFRA_PODS;
  const isOurs = canonicalJson({ nodeSelector, tolerations }) === canonicalJson(INFRA_PODS);
  return isOurs ? { nodeSelector: undefined, tolerations: undefined } : {};
}

async function moveMonitoring(kubernetes: Kubernetes, direction: Direction): Promise<void> {
  type ConfigMap = KubeObject & { data?: Record<string, string> };
  const { apiVersion, kind, ...metadata } = MONITORING_CONFIG;
  const [found, version] = await Promise.all([
    kubernetes.get(MONITORING_CONFIG),
    readClusterVersion(kubernetes),
  ]);
  if (!found && direction === 'off') return;
  if (!found) await kubernetes.create({ apiVersion, kind, metadata });
  await update<ConfigMap>(kubernetes, MONITORING_CONFIG, (live) => {
    const config = parseDocument(live.data?.['config.yaml'] ?? '');
    const settings = (config.toJS() ?? {}) as Record<string, PodPlacement | null>;
    const components =
      direction === 'onto'
        ? monitoringComponents(version.status.desired.version)
        : Object.keys(settings);
    for (const name of components) {
      if (settings[name] === null) config.delete(name);
      for (const [key, value] of Object.entries(moved(settings[name] ?? {}, direction))) {
        if (value) config.setIn([name, key], structuredClone(value));
        else config.deleteIn([name, key]);
      }
    }
    return { ...live, data: { ...live.data, 'config.yaml': config.toString() } };
  });
}

/** Moves the router, the registry and monitoring of a running cluster onto its infra nodes, or off them. */
export async function moveWorkloads(kubernetes: Kubernetes, direction: Direction): Promise<void> {
  const router = await kubernetes.get<Router>(DEFAULT_ROUTER);
  const placement = router?.spec?.nodePlacement;
  console.log(`Moving the router, the registry and monitoring ${direction} the infra nodes.`);
  await moveMonitoring(kubernetes, direction);
  await update<KubeObject & { spec: PodPlacement }>(kubernetes, REGISTRY_CONFIG, (live) => ({
    ...live,
    spec: { ...live.spec, ...moved(live.spec, direction) },
  }));
  if (direction === 'onto' ? placement : !isOnInfra(placement)) return;
  // The router comes last, since a plan takes its placement for that of all three.
  const nodePlacement = direction === 'onto' ? ON_INFRA : null;
  await kubernetes.patch(DEFAULT_ROUTER, { spec: { nodePlacement } });
}
