package escape.g1c;

class Memory {
    int held;
}
