package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.WireException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What members tell each other about subscriptions. Any of it may be lost. */
sealed interface GossipMessage {
    int ADDED = 1;
    int REMOVED = 2;
    int DIGEST = 3;
    int FETCH = 4;
    int SNAPSHOT = 5;
    int INQUIRY = 6;
    int BRIEFING = 7;
    int CLAIMED = 8;
    int RELEASED = 9;

    /** Leaves room for the later stamps of new claims. */
    long HIGHEST_STAMP = 1L << 62;

    void write(FrameWriter out);

    /** Returns null for a kind that only a later release knows. */
    static @Nullable GossipMessage read(FrameReader in, long now) {
        return switch (in.number(Integer.MAX_VALUE)) {
            case ADDED -> new Added(in.number(), SubscriptionEntry.decode(in.block()));
            case REMOVED -> new Removed(in.number(), in.number(), in.remaining() > 0 && in.flag());
            case DIGEST -> new Digest(in.list(BucketVersion::read));
            case FETCH -> new Fetch(in.text());
            case SNAPSHOT ->
                new Snapshot(
                        BucketVersion.read(in),
                        in.list(each -> SubscriptionEntry.decode(each.block())),
                        in.remaining() == 0 ? List.of() : in.list(each -> AbsentInstance.read(each, now)),
                        in.remaining() == 0 ? Map.of() : readClaims(in),
                        now);
            case INQUIRY -> new Inquiry(in.list(FrameReader::text), in.flag());
            case BRIEFING ->
                new Briefing(
                        in.flag(),
                        in.list(FrameReader::text),
                        in.list(FrameReader::text),
                        in.list(each -> AbsentInstance.read(each, now)),
                        now);
            case CLAIMED -> new Claimed(in.number(), in.number(), readStamp(in), in.list(GossipMessage::readKey));
            case RELEASED -> new Released(in.number(), in.number(), in.list(GossipMessage::readKey));
            default -> null;
        };
    }

    private static Map<Long, Map<String, Long>> readClaims(FrameReader in) {
        Map<Long, Map<String, Long>> claims = new LinkedHashMap<>();
        for (int subscriptions = in.count(); subscriptions > 0; subscriptions--) {
            Map<String, Long> stamps = new LinkedHashMap<>();
            claims.put(in.number(), stamps);
            for (int keys = in.count(); keys > 0; keys--) {
                stamps.put(readKey(in), readStamp(in));
            }
        }
        return claims;
    }

    private static String readKey(FrameReader in) {
        String key = in.text();
        if (key.length() > BucketClaims.MAX_KEY_BYTES) {
            throw new WireException("a claim's key is too long");
        }
        return key;
    }

    private static long readStamp(FrameReader in) {
        long stamp = in.number();
        if (stamp > HIGHEST_STAMP) {
            throw new WireException("a claim's stamp is out of range");
        }
        return stamp;
    }

    /** The sender's bucket reached this version by gaining an entry. */
    record Added(long version, SubscriptionEntry entry) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(ADDED).number(version).block(entry.encode());
        }
    }

    /** The sender's bucket reached this version by losing an entry. */
    record Removed(long version, long number, boolean forGood) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(REMOVED).number(version).number(number).flag(forGood);
        }
    }

    /** The sender's bucket reached this version by a subscription's claiming keys. */
    record Claimed(long version, long number, long stamp, Collection<String> keys) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(CLAIMED).number(version).number(number).number(stamp).number(keys.size());
            keys.forEach(out::text);
        }
    }

    /** The sender's bucket reached this version by a subscription's giving up keys. */
    record Released(long version, long number, Collection<String> keys) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(RELEASED).number(version).number(number).number(keys.size());
            keys.forEach(out::text);
        }
    }

    /** Versions that the sender holds. The one of the receiver's own bucket is also an acknowledgement. */
    record Digest(List<BucketVersion> stamps) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(DIGEST).number(stamps.size());
            stamps.forEach(stamp -> stamp.write(out));
        }
    }

    /** Asks for a snapshot of a member's bucket. */
    record Fetch(String member) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(FETCH).text(member);
        }
    }

    /**
     * A whole bucket.
     *
     * @param closed the instances that have just closed, of which the bucket shows no trace
     * @param claims for each subscription that has any, the stamps by key
     * @param now the time that their ages count back from
     */
    record Snapshot(
            BucketVersion stamp,
            List<SubscriptionEntry> entries,
            List<AbsentInstance> closed,
            Map<Long, Map<String, Long>> claims,
            long now)
            implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            stamp.write(out.number(SNAPSHOT));
            out.number(entries.size());
            entries.forEach(entry -> out.block(entry.encode()));
            out.number(closed.size());
            closed.forEach(instance -> instance.write(out, now));
            out.number(claims.size());
            claims.forEach((number, stamps) -> {
                out.number(number).number(stamps.size());
                stamps.forEach((key, stamp) -> out.text(key).number(stamp));
            });
        }
    }

    /**
     * Asks, for a member that has just started, about the members that it has yet to meet.
     *
     * @param first whether it has yet to get an answer from the receiver
     */
    record Inquiry(List<String> members, boolean first) implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(INQUIRY).number(members.size());
            members.forEach(out::text);
            out.flag(first);
        }
    }

    /**
     * The answer to an {@link Inquiry}.
     *
     * @param absent those of its members that the sender cannot reach. Their instances, if it remembers any, follow.
     * @param running those that it can reach
     * @param now the time that the instances' ages count back from
     */
    record Briefing(boolean first, List<String> absent, List<String> running, List<AbsentInstance> instances, long now)
            implements GossipMessage {
        @Override
        public void write(FrameWriter out) {
            out.number(BRIEFING).flag(first).number(absent.size());
            absent.forEach(out::text);
            out.number(running.size());
            running.forEach(out::text);
            out.number(instances.size());
            instances.forEach(instance -> instance.write(out, now));
        }
    }
}
