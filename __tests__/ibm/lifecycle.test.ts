import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { API_KEY, CONFIG_MAP, CONSOLE, GROUP_ID, SUBNETS, VPC_ID } from '../support/ibm';
import { Project, succeeds } from '../support/project';
import { lastScreen, planOfSteps } from '../support/screen';
import { clusterFile, examples } from '../support/synth';
import { describeWithTools } from '../support/tools';
import { example, STACK, startDeployment, type Deployment } from './deployment';

describeWithTools('a cluster, through the cdktf CLI and on a real kube-apiserver', () => {
  let d: Deployment;
  let log: string;
  let printed: string;

  beforeAll(async () => {
    const file = {
      ...example('existing-vpc'),
      console: false,
      autoscaler: { scanInterval: '30s' },
    };
    d = await startDeployment(file, { kubeApiserver: true });
    d.cloud.configMapMisses = 1;
    ({ output: log, printed } = await succeeds(d.project.cdktf('deploy', STACK, '--auto-approve')));
  });
  afterAll(() => d.ibm.stop());

  it('creates the cluster, its pools and the storage for its registry', () => {
    const [cos] = d.cloud.all('ibm_resource_instance');
    expect(cos).toMatchObject({ name: 'demo_cos', service: 'cloud-object-storage' });
    expect(d.cloud.cluster()).toMatchObject({
      name: 'demo',
      version: '4.20.8',
      vpcId: VPC_ID,
      resourceGroupId: GROUP_ID,
      cosCrn: cos!.id,
      outboundProtection: true,
    });
    const zones = { 'us-south-1': SUBNETS[0].id, 'us-south-2': SUBNETS[1].id };
    expect(d.cloud.cluster().pools).toMatchObject([
      { name: 'default', flavor: 'bx2.4x16', workersPerZone: 2, zones, autoscaled: false },
      {
        name: 'batch',
        flavor: 'bx2.16x64',
        zones,
        labels: { team: 'data' },
        taints: { batch: 'true:NoSchedule' },
        autoscaled: true,
      },
    ]);
    expect(d.cloud.cluster().pools.filter(({ entitlement }) => entitlement)).toEqual([]);
  });

  it("writes the autoscaler's ConfigMap once it exists, and switches the console", async () => {
    const { data } = await d.ibm.masters.get(CONFIG_MAP);
    expect(data).toMatchObject({ scanInterval: '30s', expander: 'random' });
    expect(JSON.parse(data['workerPoolsConfig.json'])).toEqual([
      { name: 'batch', minSize: 1, maxSize: 5, enabled: true },
    ]);
    expect((await d.ibm.masters.get(CONSOLE)).spec.managementState).toBe('Removed');
  });

  it("asks for the log of each worker's network pod", () => {
    const logs = d.ibm.loopback.requests.filter(({ url }) => url.pathname.endsWith('/log'));
    expect(new Set(logs.map(({ url }) => url.pathname)).size).toBe(6);
  });

  it("gives the module's outputs", () => {
    const { id, crn, cosCrn, ingressHostname } = d.cloud.cluster();
    expect(d.project.outputs(STACK)).toMatchObject({
      cluster_id: id,
      cluster_name: 'demo',
      cluster_crn: crn,
      cos_crn: cosCrn,
      ocp_version: '4.20_openshift',
      vpc_id: VPC_ID,
      region: 'us-south',
      resource_group_id: GROUP_ID,
      ingress_hostname: ingressHostname,
      public_service_endpoint_url: expect.stringMatching(/^https:/),
      private_service_endpoint_url: expect.stringContaining('.private.'),
      workerpools: { batch: { worker_pool_id: d.cloud.pool('batch').id }, default: {} },
    });
  });

  it('prints them under those names, after a plan and a log without clutter', () => {
    const outputs = printed.slice(printed.lastIndexOf(`  ${STACK}\n`));
    for (const name of Object.keys(d.project.outputs(STACK)))
      expect(outputs).toContain(` ${name} =`);
    expect(planOfSteps(printed).length).toBeLessThan(750);
    expect(log).not.toMatch(/output suppressed|STEP_INPUT|@cluster/);
  });

  it('ends a refused edit with the fields, both values and the way forward', async () => {
    const original = readFileSync(join(d.project.folder, `clusters/${STACK}.yaml`), 'utf8');
    const edited = original.replace('bx2.4x16', 'bx2.8x32').replace('bx2.16x64', 'bx2.32x128');
    d.project.write({ [`clusters/${STACK}.yaml`]: edited });
    const refused = await d.project.cdktf('diff', STACK);
    d.project.write({ [`clusters/${STACK}.yaml`]: original });
    expect(refused.code).toBe(1);
    // Unquoted, Terraform would take [default] for a colour.
    expect(lastScreen(refused)).toMatch(
      /workerPools\["default"\].flavor cannot change from bx2.4x16 to bx2.8x32. Give the pool a new name.* workerPools\[batch\].flavor cannot change from bx2.16x64 to bx2.32x128. Give/,
    );
  });

  it('keeps every credential out of the state and the log', () => {
    const keys = d.ibm.masters.adminKeys.map((pem) => pem.split(/\r?\n/)[2]!);
    expect(keys).not.toEqual([]);
    const tokens = d.ibm.loopback.requests.flatMap(
      ({ headers }) => /^Bearer (.+)/.exec(headers.authorization ?? '')?.[1] ?? [],
    );
    for (const secret of new Set([API_KEY, 'PRIVATE KEY', ...keys, ...tokens])) {
      expect(d.project.stateText(STACK) + log).not.toContain(secret);
    }
  });

  it('plans nothing on another machine, without logging in, after the pool has scaled', async () => {
    d.cloud.pool('batch').workersPerZone = 4;
    const logins = d.ibm.masters.adminKeys.length;
    expect(await d.project.freshClone().plan(STACK)).toMatchObject({ code: 0, changes: [] });
    expect(d.ibm.masters.adminKeys).toHaveLength(logins);
  });

  it('fetches a private, self-contained kubeconfig, and not for a copy of the file', async () => {
    const other = d.project.freshClone();
    const copy = new Project({ 'clusters/copy.yaml': example('existing-vpc') }, [d.ibm]);
    expect((await copy.command('kubeconfig', 'copy')).output).toContain('holds no cluster');
    await succeeds(other.command('kubeconfig', STACK));
    const file = join(other.folder, `state/${STACK}.kubeconfig`);
    const { clusters, users } = parse(readFileSync(file, 'utf8'));
    expect(clusters[0].cluster.server).toBe(d.project.outputs(STACK).master_url);
    expect(atob(users[0].user['client-key-data'])).toBe(d.ibm.masters.adminKeys.at(-1));
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  it('refuses a destroy until deletion protection is off, and then leaves nothing', async () => {
    // Terraform's own text advises -target, which must lead to the same refusal.
    for (const flags of [[], ['-target=ibm_container_vpc_worker_pool.pool_batch']]) {
      const refused = await d.project.apply(STACK, '-destroy', ...flags);
      expect(lastScreen(refused)).toContain('set deletionProtection: false and do not use -target');
    }
    expect(d.cloud.clusters).toHaveLength(1);

    d.edit((file) => (file.deletionProtection = false));
    await succeeds(d.project.cdktf('destroy', STACK, '--auto-approve'));
    expect(d.cloud.leftovers()).toEqual([]);
    expect(d.ibm.loopback.refused).toEqual([]);
  });
});

describeWithTools.each(['terraform', 'tofu'])('%s validate', (binary) => {
  let d: Deployment;
  beforeAll(async () => void (d = await startDeployment(example('existing-vpc'))));
  afterAll(() => d.ibm.stop());

  it.each(['clusters/ibm-roks.yaml', ...examples('ibm-')])('accepts %s', async (path) => {
    d.project.env.TERRAFORM_BINARY_NAME = binary;
    d.project.write({ [`clusters/${STACK}.yaml`]: clusterFile(path) });
    await d.project.validate(STACK);
  });
});
