package io.belfry.inputs;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Bytes allocated so far. Unlike time, they do not depend on the machine or its load. */
final class Allocation {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocation() {}

    static long ofThisThread() {
        return THREADS.getCurrentThreadAllocatedBytes();
    }

    interface Work {
        void run() throws Exception;
    }

    /** What all threads that are alive at its end have allocated during some work. */
    static long during(Work work) throws Exception {
        Map<Long, Long> before = byThread();
        work.run();
        return byThread().entrySet().stream()
                .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
                .sum();
    }

    private static Map<Long, Long> byThread() {
        return LongStream.of(THREADS.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, THREADS::getThreadAllocatedBytes));
    }
}
