package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What this member bridges.
 *
 * @param claims the ids of the devices that this controller holds
 * @param problems what needs an operator, one sentence each
 */
public record BridgeReport(List<Row> rows, List<String> claims, List<String> problems) {
    /** How one direction of a type stands. */
    public enum State {
        /** Its rule leaves this direction out. */
        OFF,
        /** No installed model defines it. */
        NO_MODEL,
        /** Out: nobody in the cluster subscribes. In: nobody here listens. */
        IDLE,
        /** In: some members have yet to learn of the subscription. Out: the datastore or the members have yet to answer. */
        JOINING,
        /** Another controller publishes these changes. */
        STANDBY,
        /** Events cross. */
        ACTIVE
    }

    /**
     * One type, or as {@code module:*} a module that is missing.
     *
     * @param waiting notifications that the bridge has taken from MD-SAL, and Belfry has yet to take
     */
    public record Row(
            String type,
            String rule,
            State out,
            State in,
            String policy,
            Priority priority,
            Guarantee guarantee,
            int waiting,
            Map<BridgeCounter, Long> counts,
            Optional<String> lastError) {}

    /** Makes text safe to print by JSON-escaping everything but printable ASCII, which is all that YANG's names need. */
    public static String inert(String text) {
        return text.chars()
                .mapToObj(unit -> unit >= ' ' && unit <= '~'
                        ? Character.toString(unit)
                        : "\\u" + HexFormat.of().toHexDigits((char) unit))
                .collect(Collectors.joining());
    }
}
