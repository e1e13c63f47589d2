#!/usr/bin/env node
require('./load')('scripts/cli');
