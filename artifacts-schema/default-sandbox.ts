/** The one that the target `sandbox` names. */
export const defaultSandbox = 'default';
