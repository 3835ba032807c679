package io.belfry.impl.gossip;

import io.belfry.api.Overflow;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.WireException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A subscription as the registry describes it.
 *
 * @param number unique within one run of its member
 * @param types the names or prefixes that it matches; the first is the one that it was made for
 * @param policy a built-in policy's word, or {@code custom}
 * @param filter as JSON, or empty
 * @param since later than that of every entry that its member knew of, whatever the clocks say
 * @param seat the lowest number that no other instance of its group had on its member. An instance that replaces
 *     another gets the same seat, and with it the same keys.
 * @param data whether storage feeds it, in which case its type matches no notification
 */
public record SubscriptionEntry(
        long number,
        String group,
        List<String> types,
        String policy,
        String filter,
        QueueShape shape,
        long since,
        int seat,
        boolean data,
        Role role) {
    /** What the subscription does with an event. The order is part of the wire format. */
    public enum Role {
        LISTENER,
        /** See {@link io.belfry.model.internal.EventObserver}. */
        OBSERVER,
        /** It appends to a topic, and so can stand in for the same binding on another member. */
        BINDING
    }

    private static final List<Role> ROLES = List.of(Role.values());

    public static final String CUSTOM = "custom";

    /** Bounds {@code number} and {@code since}, leaving room for a channel's relay bit and for the later timestamps of new entries. */
    private static final long HIGHEST = 1L << 61;

    private static final List<Overflow> OVERFLOWS = List.of(Overflow.WAIT, Overflow.DROP_OLDEST, Overflow.DROP_NEWEST);

    public static String idOf(String member, long number) {
        return member + ":" + number;
    }

    /** Whether a key has a length that a claim can have. */
    public static boolean isClaimable(String key) {
        return !key.isEmpty() && key.getBytes(StandardCharsets.UTF_8).length <= BucketClaims.MAX_KEY_BYTES;
    }

    /** Throws an {@link IllegalArgumentException} if a key cannot be claimed. */
    public static void checkClaimable(String key) {
        if (!isClaimable(key)) {
            throw new IllegalArgumentException(
                    "A claim's key has 1 to " + BucketClaims.MAX_KEY_BYTES + " bytes of UTF-8, but one has "
                            + key.getBytes(StandardCharsets.UTF_8).length + ". Nothing was claimed.");
        }
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(key)) {
            throw new IllegalArgumentException("A claim's key holds half of a surrogate pair. Nothing was claimed.");
        }
    }

    public String type() {
        return types.get(0);
    }

    /** The entry that takes this one's place when its policy or filter changes. */
    public SubscriptionEntry successor(long newNumber, String newPolicy, String newFilter) {
        return new SubscriptionEntry(newNumber, group, types, newPolicy, newFilter, shape, since, seat, data, role);
    }

    /** Whether it is a changed form of an earlier entry of its member. No other two have the same age. */
    boolean succeeds(SubscriptionEntry earlier) {
        return since == earlier.since && number > earlier.number && seat == earlier.seat && group.equals(earlier.group);
    }

    /** Encodes it for a block of its own, to which a later release can add fields. */
    byte[] encode() {
        FrameWriter out = new FrameWriter().number(number).text(group).number(types.size());
        types.forEach(out::text);
        out.text(policy).text(filter);
        out.number(shape.capacity()).number(shape.slotBytes()).number(OVERFLOWS.indexOf(shape.overflow()));
        return out.number(since)
                .number(seat)
                .flag(data)
                .number(ROLES.indexOf(role))
                .toByteArray();
    }

    static SubscriptionEntry decode(byte[] bytes) {
        FrameReader in = new FrameReader(bytes);
        long number = in.number();
        String group = in.text();
        List<String> types = in.list(FrameReader::text);
        String policy = in.text();
        String filter = in.text();
        int capacity = in.number(SubscriptionBuilder.MAX_CAPACITY);
        int slotBytes = in.number(Integer.MAX_VALUE);
        if (types.isEmpty() || capacity == 0 || slotBytes == 0) {
            throw new WireException("a subscription has no type or no room");
        }
        QueueShape shape = new QueueShape(capacity, slotBytes, in.oneOf(OVERFLOWS));
        long since = in.number();
        if (Math.max(number, since) > HIGHEST) {
            throw new WireException("a subscription's number or age is out of range");
        }
        checkKey(policy);
        int seat = in.number(Integer.MAX_VALUE);
        boolean data = in.flag();
        int role = in.remaining() == 0 ? 0 : in.number(Integer.MAX_VALUE);
        return new SubscriptionEntry(
                number,
                group,
                types,
                policy,
                filter,
                shape,
                since,
                seat,
                data,
                role < ROLES.size() ? ROLES.get(role) : Role.LISTENER);
    }

    /** Rejects a malformed pointer now, since routing would otherwise throw with the bucket half updated. */
    private static void checkKey(String policy) {
        try {
            if (policy.startsWith("by-key:/") || policy.startsWith("owner:/")) {
                Selectors.parse(policy);
            }
        } catch (IllegalArgumentException e) {
            throw new WireException("a subscription's key is not a JSON Pointer");
        }
    }
}
