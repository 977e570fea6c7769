/** The environment variable that holds a secret parameter. */
export const secretVariable = (name: string): string =>
  `REPRISE_SECRET_${name.toUpperCase().replaceAll('-', '_')}`;
