/** A test verifies that this equals `version` in package.json. */
export const VERSION = '2.0.0';
