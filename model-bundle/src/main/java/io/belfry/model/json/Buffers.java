package io.belfry.model.json;

import com.fasterxml.jackson.core.util.BufferRecycler;
import com.fasterxml.jackson.core.util.RecyclerPool;

/** Replaces Jackson's thread-local buffers, which would keep this bundle's class loader alive. */
public final class Buffers implements RecyclerPool<BufferRecycler> {
    private final ObjectPool<BufferRecycler> spares = new ObjectPool<>();

    @Override
    public BufferRecycler acquirePooled() {
        BufferRecycler spare = spares.take();
        return spare == null ? new BufferRecycler() : spare;
    }

    @Override
    public void releasePooled(BufferRecycler recycler) {
        spares.give(recycler);
    }
}
