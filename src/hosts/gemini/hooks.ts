import { createHooksSpec } from '../extractors/translated-hooks.ts';

export const HOOKS_SPEC = createHooksSpec(['command']);
