import { Router } from 'wouter-preact';
import { useHashLocation } from 'wouter-preact/use-hash-location';
import { moment } from './language.ts';
import { mount } from './mount.tsx';
import { Shell } from './shell.tsx';

mount(() => (
  <Router hook={useHashLocation}>
    <Shell />
  </Router>
));

// The first date takes as long to format as a page does to lay out, so it is done while the first answer is awaited.
setTimeout(moment);
