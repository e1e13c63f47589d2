// The program that Terraform starts. The provider itself runs in the test process, beside the cloud
// that it acts on, so a start costs no more than an empty Node process.
const { connect } = require('node:net');

const session = connect(Number(process.env.IBM_STAND_IN_PORT), '127.0.0.1');
session.write(`${JSON.stringify(process.env)}\n`);
session.pipe(process.stdout);
// Terraform handles an interrupt itself and expects its plugins to outlive it.
process.on('SIGINT', () => {});
