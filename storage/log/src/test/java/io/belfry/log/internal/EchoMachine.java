package io.belfry.log.internal;

import java.io.DataInput;

/** A machine that echoes its commands. */
public final class EchoMachine implements StateMachine {
    @Override
    public byte[] apply(byte[] command) {
        return command;
    }

    @Override
    public Image capture() {
        return out -> {};
    }

    @Override
    public void restore(DataInput in) {}

    @Override
    public void reset() {}

    @Override
    public long revision() {
        return 0;
    }
}
