import { basename } from 'node:path';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { hasCapability, minorOf, type MarketplaceImage } from '../../../../config/azure-upi/pools';
import { UserError } from '../../../../config/problems';
import type { IgnitionInput } from '../../../../constructs/azure/contract';
import type { InstallFolder } from '../../../openshift/folder';
import {
  monitoringOnInfra,
  registryOnInfra,
  routerOnInfra,
} from '../../../openshift/infra-workloads';
import {
  infraMachineSets,
  placeMachineSet,
  requireGeneration2,
  type MachineSet,
  type MachineSpec,
} from './machine-sets';

const ROUTER_FILE = 'manifests/cluster-ingress-default-ingresscontroller.yaml';

interface Manifest {
  readonly kind?: string;
  readonly metadata?: { readonly name?: string };
}

/** The cluster reads YAML 1.1, in which more words than in 1.2 need quotes to stay text. */
export function toYaml(value: unknown): string {
  return stringify(value, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
}

/** The installer's manifests, between `create manifests` and `create ignition-configs`. */
export class Manifests {
  constructor(
    private readonly folder: InstallFolder,
    private readonly input: IgnitionInput,
  ) {}

  infraID(): string | undefined {
    type Infrastructure = { status?: { infrastructureName?: string } };
    return this.find<Infrastructure>(/cluster-infrastructure-02/)[0]?.[1].status
      ?.infrastructureName;
  }

  /** Terraform owns the masters, which an active ControlPlaneMachineSet would replace. Returns their zones. */
  takeMasters(): string[] {
    const masters = this.find<{ spec: MachineSpec }>(/_master-machines-\d/).map(
      ([, { spec }]) => spec,
    );
    if (this.input.images.master === 'gallery') masters.forEach(requireGeneration2);
    for (const [file] of this.find(/_master-machines-\d|master-control-plane-machine-set/)) {
      this.folder.remove(file);
    }
    return masters.flatMap(({ providerSpec }) => providerSpec.value.zone || []);
  }

  placeWorkers(releaseImage?: MarketplaceImage): void {
    const { infra, store } = this.input;
    const workers = this.find<MachineSet>(/_worker-machineset-\d/);
    const sets = workers.map(([, set]) => set);
    const added = (infra ? infraMachineSets(sets, infra, store.infraID) : []).map(
      (set, index) =>
        [`openshift/99_openshift-cluster-api_infra-machineset-${index}.yaml`, set] as const,
    );
    for (const [file, set] of [...workers, ...added]) {
      placeMachineSet(set, this.input, releaseImage);
      this.folder.write(file, toYaml(set));
    }
  }

  /** Without zones the ingress operator writes no record. */
  dropDnsZones(): void {
    type Dns = { spec: { privateZone?: object; publicZone?: object } };
    for (const [file, dns] of this.find<Dns>(/cluster-dns-02/)) {
      const { privateZone, publicZone, ...spec } = dns.spec;
      this.folder.write(file, toYaml({ ...dns, spec }));
    }
  }

  /** A file with the name of one of the installer's takes its place. */
  add(files: Readonly<Record<string, string>>): void {
    const existing = this.folder.manifests();
    for (const [name, text] of Object.entries(files)) {
      this.folder.write(
        existing.find((file) => basename(file) === name) ?? `manifests/${name}`,
        text,
      );
    }
  }

  /** @param extra the user's manifests, of which none may configure the same components */
  moveWorkloadsToInfra(extra: Readonly<Record<string, string>>): void {
    const { installConfig, installer } = this.input;
    const router = this.find<{ spec?: object }>(/default-ingresscontroller/)[0]?.[1];
    const files: Record<string, Manifest> = {
      [ROUTER_FILE]: routerOnInfra(router),
      'openshift/99_infra-monitoring.yaml': monitoringOnInfra(minorOf(installer.version)),
      ...(hasCapability(installConfig, 'ImageRegistry') && {
        'openshift/99_infra-registry.yaml': registryOnInfra(),
      }),
    };
    const theirs = Object.values(extra).flatMap((text) =>
      parseAllDocuments(text).map((document) => identify((document.toJS() ?? {}) as Manifest)),
    );
    for (const [file, manifest] of Object.entries(files)) {
      if (!theirs.includes(identify(manifest))) this.folder.write(file, toYaml(manifest));
      else {
        throw new UserError(
          `extraManifests holds ${identify(manifest)}, which \`infra\` writes too. Remove it, and change that object after the install.`,
        );
      }
    }
  }

  /** By pattern, because the names differ a little between releases. */
  private find<Content>(pattern: RegExp): [file: string, content: Content][] {
    return this.folder
      .manifests()
      .filter((file) => pattern.test(file))
      .map((file) => [file, parse(this.folder.read(file)) as Content]);
  }
}

function identify({ apiVersion, kind, metadata }: Manifest & { apiVersion?: string }): string {
  return `${apiVersion} ${kind} ${metadata?.name}`;
}
