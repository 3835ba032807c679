package io.belfry.itests.probe.client;

import io.belfry.testkit.internal.history.RunFact.Weighed;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Measures what this JVM holds on to. */
final class ResourceGauge {
    private ResourceGauge() {}

    static Weighed weigh() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        try {
            ManagementFactory.getMemoryMXBean().gc();
            long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getCollectionUsage() != null)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
            Object files = server.getAttribute(
                    new ObjectName(ManagementFactory.OPERATING_SYSTEM_MXBEAN_NAME), "OpenFileDescriptorCount");
            Object loaders = server.invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "vmClassloaderStats",
                    new Object[] {new String[0]},
                    new String[] {String[].class.getName()});
            return new Weighed(
                    heap,
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    ((Number) files).longValue(),
                    loaders.toString()
                            .lines()
                            .filter(ResourceGauge::namesALoader)
                            .count());
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Java 17 makes a loader for each method that is often called by reflection. */
    private static boolean namesALoader(String line) {
        return line.startsWith("0x") && !line.contains("DelegatingClassLoader");
    }
}
