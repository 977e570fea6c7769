import { Router } from 'wouter-preact';
import { useHashLocation } from 'wouter-preact/use-hash-location';
import { mount } from './mount.tsx';
import { Shell } from './shell.tsx';

mount(() => (
  <Router hook={useHashLocation}>
    <Shell />
  </Router>
));
