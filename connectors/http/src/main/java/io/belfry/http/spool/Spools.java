package io.belfry.http.spool;

import io.belfry.runtime.internal.MemoryAccount;
import java.util.concurrent.Semaphore;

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

    public Spool open(MemoryAccount account) {
        return new Spool(this, account);
    }

    /** Opens one for a short answer, which draws on no budget. Past its first chunk it goes to disk. */
    public Spool openShort() {
        return new Spool(this, null);
    }

    /** The bytes that open spools hold, apart from the last chunk of each. */
    public long held() {
        return (long) (capacity - memory.availablePermits() - disk.availablePermits()) * Spool.CHUNK;
    }
}
