package io.belfry.bench.harness;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** What this JVM's threads take from the heap. A thread that ends between two readings is missed. */
final class Allocations {
    private Map<Long, Long> last = Map.of();

    long sinceLastAsked() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] ids = threads.getAllThreadIds();
        long[] bytes = threads.getThreadAllocatedBytes(ids);
        Map<Long, Long> now = new HashMap<>();
        long sum = 0;
        for (int i = 0; i < ids.length; i++) {
            now.put(ids[i], bytes[i]);
            sum += Math.max(0, bytes[i] - last.getOrDefault(ids[i], 0L));
        }
        last = now;
        return sum;
    }
}
