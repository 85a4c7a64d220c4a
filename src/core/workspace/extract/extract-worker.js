// Stands in for the bundle of this name when tests and benchmarks run the source: on Node 20, tsx leaves threads out.
import { register } from 'tsx/esm/api';

register();
await import('./worker.ts');
