# yaml-language-server: $schema=../../schema/policy.schema.json
rules:
  - name: prod-is-private
    match: stack.startsWith("prod-") && kind != "pre-install"
    require: >-
      kind == "ibm-roks"
      ? !config.publicEndpoint
      : config.installConfig.publish == "Internal"
    message: Production clusters have no public endpoint.

  - name: three-zones-on-ibm
    match: kind == "ibm-roks" && !stack.startsWith("dev-")
    require: config.workerPools.all(pool, size(pool.subnets) >= 3)
    message: Each pool spans three zones.

  - name: three-zones-on-azure
    match: kind == "azure-upi" && !stack.startsWith("dev-")
    require: >-
      config.installConfig.compute.all(pool,
      has(pool.platform.azure.zones) && size(pool.platform.azure.zones) == 3)
      && config.workerPools.all(pool, !has(pool.zones) || size(pool.zones) == 3)
      && (!has(config.infra) || !has(config.infra.zones) || size(config.infra.zones) == 3)
    message: The workers name three zones, and no other pool names fewer.

  - name: has-an-owner
    match: kind != "pre-install"
    require: >-
      kind == "ibm-roks"
      ? config.tags.exists(tag, tag.startsWith("owner:"))
      : has(config.tags) && "owner" in config.tags
      || has(config.installConfig.platform.azure.userTags)
      && "owner" in config.installConfig.platform.azure.userTags
    message: Each cluster is tagged with its owner.

  - name: allowed-regions
    match: kind != "pre-install"
    require: >-
      kind == "ibm-roks"
      ? config.region in ["eu-de", "eu-es"]
      : config.installConfig.platform.azure.region in ["westeurope", "northeurope"]
    message: Clusters run in the agreed regions.
    exempt:
      dev-azure: Tries out a new region, and holds no customer data.

  - name: allowed-versions
    match: kind != "pre-install"
    require: >-
      isSemver(config.openshiftVersion, true)
      && semver(config.openshiftVersion, true).compareTo(semver("4.20.0")) >= 0
    message: Clusters name OpenShift 4.20 or later.
    severity: warning

  - name: fits-the-budget
    match: kind != "pre-install"
    require: workers.maxVCpus <= 400
    message: The workers of a cluster have at most 400 vCPUs.
