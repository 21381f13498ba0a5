// Preloaded into server-everything, which would listen on every interface. Sends the port.
const { Server } = require('node:net');

const listen = Reflect.get(Server.prototype, 'listen');
Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), '127.0.0.1', () => process.send(this.address().port));
};
