import fc from 'fast-check';

// Property tests repeat exactly. SEED=n tries other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: 200 });
