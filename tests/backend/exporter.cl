uint imported(uint value) { return value * 7; }
