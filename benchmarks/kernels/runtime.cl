// The kernel of runtime.hip.

kernel void increase(uint amount, global uint* counter) { *counter += amount; }
