// Mocha's usual report, and the counts in a file, so that scripts/test.ts can add up the suites.
const { writeFileSync } = process.getBuiltinModule('node:fs');
const { Spec } = module.require('mocha').reporters;

module.exports = class extends Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(options.reporterOption.counts, JSON.stringify(runner.stats)));
  }
};
