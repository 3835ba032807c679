package io.belfry.inputs;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryType;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;

/** Measures this JVM's heap. */
final class Heap {
    private Heap() {}

    /** The bytes that a full collection leaves. */
    static long live() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    /** The classes whose live objects take most, with their counts and bytes. */
    static String largestClasses() {
        try {
            Object histogram = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            new Object[] {null},
                            new String[] {String[].class.getName()});
            return histogram.toString().lines().limit(30).collect(Collectors.joining("\n"));
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }
}
