uint imported(uint value);

kernel void callImported(global uint* value) { *value = imported(*value); }
