package io.belfry.web.internal;

import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** The room that all spools share. Safe for any thread. */
public final class Spools {
    /** Neither memory nor disk has room. */
    public static final class Exhausted extends RuntimeException {
        Exhausted() {
            super("Too many bytes are on their way to and from clients.", null, false, false);
        }
    }

    final Semaphore memory;
    final Semaphore disk;
    private final int capacity;

    public Spools(int memoryBytes, int diskBytes) {
        memory = new Semaphore(memoryBytes / Spool.CHUNK);
        disk = new Semaphore(diskBytes / Spool.CHUNK);
        capacity = memory.availablePermits() + disk.availablePermits();
    }

    /** Opens one that asks how much of the memory budget is free, and draws bytes on it or, if negative, gives them back. */
    public Spool open(LongSupplier free, LongConsumer draw) {
        return new Spool(this, free, draw);
    }

    /** Opens one for a short answer, which draws on no budget. Past its first chunk it goes to disk. */
    public Spool openShort() {
        return open(() -> 0, bytes -> {});
    }

    /** The bytes that open spools hold, apart from the last chunk of each. */
    public long held() {
        return (long) (capacity - memory.availablePermits() - disk.availablePermits()) * Spool.CHUNK;
    }
}
