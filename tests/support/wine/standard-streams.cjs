// Under Wine, Node cannot make streams of the pipes that a Linux parent gives it, though their descriptors work.
const { createReadStream, writeSync } = require('node:fs');
const { Writable } = require('node:stream');

const writerTo = (descriptor) =>
  new Writable({
    write(chunk, _encoding, done) {
      for (let sent = 0; sent < chunk.length;) sent += writeSync(descriptor, chunk, sent);
      done();
    },
  });

for (const [descriptor, name] of ['stdin', 'stdout', 'stderr'].entries()) {
  try {
    Reflect.get(process, name);
  } catch {
    const value = descriptor === 0 ? createReadStream('', { fd: descriptor }) : writerTo(descriptor);
    Object.defineProperty(process, name, { value });
  }
}
