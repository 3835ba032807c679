package io.belfry.inputs;

import java.util.List;

/** One parser, with what must hold for it whatever it is given. */
public interface FuzzTarget {
    /** Inputs that it accepts, made by the format's own writer where there is one. */
    List<byte[]> seeds() throws Exception;

    /** Returns false if the input was refused in the declared way. Whatever it throws is a fault. */
    boolean accepts(byte[] input) throws Exception;

    /** The most that reading and checking so many bytes may allocate. */
    default long allowance(int bytes) {
        return (1 << 20) + 2048L * bytes;
    }
}
