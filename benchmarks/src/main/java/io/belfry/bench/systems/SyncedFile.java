package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.QueueSystem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Writes to a file, and syncs after each hundred events. Nothing is read back, and so it makes a limit. */
public final class SyncedFile implements QueueSystem {
    private static final int GROUP = 100;
    private static final int GROUP_BYTES = GROUP * EventCodec.ROOM;

    /** It writes over the file's start again, which spares each sync the file's size, as a preallocated log does. */
    private static final int FILE_BYTES = 8 << 20;

    @Override
    public BenchPublisher start(Path folder, CountingListener consumer) throws IOException {
        FileChannel file =
                FileChannel.open(folder.resolve("log"), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        ByteBuffer bytes = ByteBuffer.allocateDirect(GROUP_BYTES);
        List<NetworkEvent> group = new ArrayList<>();
        BenchPublisher.Flush sync = () -> {
            if (file.position() > FILE_BYTES) {
                file.position(0);
            }
            for (bytes.flip(); bytes.hasRemaining(); ) {
                file.write(bytes);
            }
            file.force(false);
            bytes.clear();
            group.forEach(consumer::hear);
            group.clear();
        };
        return BenchPublisher.of(
                event -> {
                    bytes.put(EventCodec.encode(event));
                    group.add(event);
                    if (group.size() == GROUP) {
                        sync.run();
                    }
                },
                sync);
    }
}
