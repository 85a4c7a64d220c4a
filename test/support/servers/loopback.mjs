// Preloaded into a server that would listen on every interface: keeps it to loopback, and prints the port.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ready) {
  this.once('listening', () => console.log(`port ${this.address().port}`));
  return listen.call(this, Number(port), '127.0.0.1', ready);
};
