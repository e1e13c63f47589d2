/* eslint-disable @typescript-eslint/no-require-imports -- a command loads only what it uses */
import { Argument, Command, Option } from 'commander';
import { runMain } from './support/run-main';

/** Each module in scripts/commands exports `run`, which takes the arguments and then the options. */
function lazy(name: string): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    await (require(`./commands/${name}`) as { run(...args: unknown[]): unknown }).run(...args);
  };
}

const program = new Command('openshift-cdktf')
  .description('OpenShift clusters from one YAML file each. In a checkout: npm run <command> -- …')
  .version((require('openshift-cdktf/package.json') as { version: string }).version)
  .showHelpAfterError()
  .addHelpText(
    'after',
    `
Deploying:
  npx cdktf synth | diff <stack> | deploy <stack> | destroy <stack>

Environment:
  CLUSTERS_DIR  the folder of cluster files (default: clusters)
  STACKS        limits a run to these stacks, separated by commas`,
  );

function command(usage: string, description: string): Command {
  const created = program.command(usage).description(description);
  return created.action(lazy(created.name()));
}

command('init', 'start a project in this folder').option(
  '--ci',
  'add workflows that deploy after a merge, and run status nightly',
);
command('synth', "write cdktf.out, without the cdktf CLI's start-up time").option(
  '--explain <stack>',
  "print the stack's merged file instead, each value with its origin",
);
command('review', 'say what a change does, as Markdown')
  .requiredOption('--base <ref>', 'a git ref, or an earlier cdktf.out folder')
  .addOption(new Option('--format <format>').choices(['markdown', 'json']).default('markdown'))
  .addOption(
    new Option(
      '--fail-on <change>',
      'exit 2 on a destroy, replacement, eviction or lost state',
    ).choices(['destroy']),
  );
command(
  'status [stack...]',
  'compare the clusters with their files; exit 0 equal, 2 different, 1 error',
).addOption(new Option('--format <format>').choices(['text', 'markdown', 'json']).default('text'));
command('import <tfvars>', 'print a cluster file for the variables of an older module')
  .option(
    '--state <file>',
    "adopt the running ROKS cluster in that module's state, which is only read",
  )
  .option('--from <module>', 'the module, submodule or solution, where the variables do not tell');
command(
  'assets <stack>',
  'write metadata.json and the Machine manifests of a pre-install stack',
).requiredOption('--out <dir>', "the installer's folder");
command('doctor <stack>', 'check tools, credentials and prerequisites before a deploy');
command('kubeconfig <stack>', "fetch the cluster's kubeconfig").option(
  '--out <file>',
  'where to write it (default: state/<stack>.kubeconfig)',
);
command('ssh-key <stack>', 'fetch the generated SSH key of an azure-upi cluster').option(
  '--out <file>',
  'where to write it (default: state/<stack>.ssh-key)',
);
command('rotate <stack>', 'give a running azure-upi cluster a new secret')
  .option('--pull-secret', 'from the file, pullSecretFile or OPENSHIFT_PULL_SECRET')
  .option('--client-secret', 'from OPENSHIFT_AZURE_CLIENT_ID and OPENSHIFT_AZURE_CLIENT_SECRET');
command(
  'recover <stack>',
  'bring the state in line with the cloud after a kill or a timed-out create',
);
command('ci', 'for workflows: list the stacks that are due, or deploy one and record it in git')
  .addArgument(new Argument('<task>').choices(['due', 'deploy']))
  .argument('[stack...]');
command('lock', 'pin the providers in terraform.lock.hcl, for committing')
  .option('--upgrade', 'take the newest allowed versions')
  .option('--mirror <dir>', 'read the providers from a filesystem mirror')
  .option('--platform <os_arch...>', 'where Terraform will run', [
    'linux_amd64',
    'linux_arm64',
    'darwin_amd64',
    'darwin_arm64',
  ]);

runMain(() => program.parseAsync());
