export const mostSandboxes = 32;
