package io.belfry.impl.settings;

import io.belfry.api.SubscriptionBuilder;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.SettingsReader;
import io.belfry.spi.MemberAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The broker's settings, all checked. Immutable. */
public record Settings(
        String clusterName,
        String memberName,
        List<MemberAddress> members,
        boolean insecureNetwork,
        Optional<Path> keys,
        EventLimits eventLimits,
        long memoryMaxBytes,
        int queueCapacity,
        int queueMaxBytes,
        Duration slowAfter,
        Duration receiptDeadline,
        int pendingMaxBytes,
        int listenerAttempts,
        Duration absenceLimit,
        Duration memberGrace,
        Duration leaseTerm) {

    public static final String PID = "io.belfry";

    public static final Pattern MEMBER_NAME = MemberList.NAME;
    public static final Pattern CLUSTER_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;
    private static final int DAY_MILLIS = 86_400_000;

    public static final Settings DEFAULTS = parse(Map.of());

    /** Reads properties whose relative paths start from the working folder. */
    public static Settings parse(Map<String, ?> properties) {
        return parse(properties, Path.of(""));
    }

    /**
     * Reads Config Admin's properties.
     *
     * @param base what a relative path starts from
     * @throws IllegalArgumentException naming every wrong setting
     */
    public static Settings parse(Map<String, ?> properties, Path base) {
        SettingsReader in = new SettingsReader(properties);
        Settings settings = new Settings(
                in.name("cluster.name", "belfry", CLUSTER_NAME, "letters, digits, - and _"),
                in.name("member.name", "node-1", MEMBER_NAME, "letters, digits, -, _ and ."),
                in.read("members", List.of(), MemberList::parse),
                in.flag("insecure.network"),
                in.read(
                        "keys",
                        Optional.<Path>empty(),
                        text -> Optional.of(text)
                                .filter(name -> !name.isEmpty())
                                .map(name -> SettingsReader.path(base, name))),
                new EventLimits(
                        in.number("event.max.bytes", EventLimits.DEFAULT.maxBytes(), KIB, EventLimits.MAX.maxBytes()),
                        in.number("event.max.depth", EventLimits.DEFAULT.maxDepth(), 2, EventLimits.MAX.maxDepth())),
                in.read("memory.max.bytes", memoryOf("0"), Settings::memoryOf),
                in.number("queue.capacity", 16_384, 1, SubscriptionBuilder.MAX_CAPACITY),
                in.number("queue.max.bytes", 16 * MIB, KIB, 1024 * MIB),
                Duration.ofMillis(in.number("slow.after.millis", 3_000, 1, DAY_MILLIS)),
                Duration.ofMillis(in.number("receipt.deadline.millis", 30_000, 1, DAY_MILLIS)),
                in.number("pending.max.bytes", 32 * MIB, KIB, 1024 * MIB),
                in.number("listener.attempts", 5, 1, 100),
                Duration.ofMillis(in.number("absence.limit.millis", 20_000, 1, DAY_MILLIS)),
                Duration.ofMillis(in.number("member.grace.millis", 300_000, 100, DAY_MILLIS)),
                Duration.ofMillis(in.number("lease.millis", 8_000, 1_000, DAY_MILLIS)));
        in.finish();
        return settings;
    }

    /** Whether a broker that runs with these settings can take the others without becoming another member. */
    public boolean hasSameIdentity(Settings other) {
        return clusterName.equals(other.clusterName) && memberName.equals(other.memberName);
    }

    /** The names of the other listed members. */
    public List<String> others() {
        return members.stream()
                .map(MemberAddress::name)
                .filter(name -> !name.equals(memberName))
                .toList();
    }

    private static long memoryOf(String text) {
        long heap = Runtime.getRuntime().maxMemory();
        long bytes = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
        SettingsReader.check(
                bytes == 0 || (bytes >= MIB && bytes <= heap / 2),
                "it must be from " + MIB + " bytes to half of the heap, " + heap / 2
                        + ", or 0 for a quarter of the heap");
        return bytes == 0 ? heap / 4 : bytes;
    }
}
