package io.belfry.monitor.web.metrics;

import static io.belfry.monitor.web.metrics.Samples.oneIf;

import io.belfry.api.admin.Counter;
import io.belfry.api.admin.LinkView;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.admin.Trouble;
import io.belfry.model.internal.Words;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.util.List;

/** This member's counters, links and replica, and the troubles that it sees. The list of members bounds their labels. */
final class MemberMetrics {
    static final int MAX_TROUBLES = 100;

    private static final Family BUILD = Family.of("version", "1, with the release in a label", "version", "provider");
    private static final Family DROPPED = Family.of("dropped_total", "Copies dropped here", "reason");
    private static final Family TROUBLE = Family.of("trouble", "What belfry:health names", "kind", "subject", "at");
    private static final Family HEALTHY = Family.of("healthy", "1 while belfry:health passes here");
    private static final Family REACHABLE = Family.of("peer_reachable", "1 while another member is reachable", "peer");
    private static final Family LINK_EVENTS = Family.of("link_events_total", "Events sent to another member", "peer");
    private static final Family LINK_BYTES = Family.of("link_bytes_total", "Bytes in those events", "peer");
    private static final Family LINK_QUEUED = Family.of("link_queued", "Copies that wait to be sent there", "peer");
    private static final Family BUDGET = Family.of("memory_budget_bytes", "The memory budget");
    private static final Family HELD = Family.of("memory_held_bytes", "What its largest holders keep", "holder");

    private static final Family HAS_LEADER = Family.of("shard_has_leader", "1 while a leader is known", "shard");
    private static final Family IS_LEADER = Family.of("shard_is_leader", "1 while this member leads", "shard");
    private static final Family READY = Family.of("shard_ready", "1 while this replica can serve", "shard");
    private static final Family STOPPED = Family.of("shard_stopped", "1 while a problem stops this replica", "shard");
    private static final Family VOTERS = Family.of("shard_voters", "How many members vote", "shard");
    private static final Family TERM = Family.of("shard_term", "Raft's term, which each election raises", "shard");
    private static final Family REVISION = Family.of("shard_revision", "The last commit applied here", "shard");
    private static final Family APPLIED = Family.of("shard_applied_index", "The last log entry applied here", "shard");

    private MemberMetrics() {}

    static void collect(Observation seen, Samples samples) {
        samples.add(BUILD, 1, seen.version(), seen.provider().orElse(""));
        seen.report().counters().forEach((counter, value) -> collect(counter, value, samples));
        for (MemberView member : seen.members()) {
            if (!member.isLocal()) {
                samples.add(REACHABLE, oneIf(member.isReachable()), member.name());
            }
        }
        for (LinkView link : seen.report().links()) {
            samples.add(LINK_EVENTS, (double) link.events(), link.to());
            samples.add(LINK_BYTES, (double) link.bytes(), link.to());
            samples.add(LINK_QUEUED, (double) link.queued(), link.to());
        }
        samples.add(BUDGET, (double) seen.memory().budget());
        seen.memory().holders().forEach(holder -> samples.add(HELD, (double) holder.bytes(), holder.name()));
        seen.shards().forEach(shard -> collect(shard, seen.member(), samples));
        collect(HealthDiagnosis.of(seen), samples);
    }

    /** A drop counter's name without the prefix that all of them share. */
    static String reasonOf(Counter drop) {
        return drop.word().substring(drop.word().indexOf('.') + 1);
    }

    private static void collect(Counter counter, long value, Samples samples) {
        if (counter.isDrop()) {
            samples.add(DROPPED, (double) value, reasonOf(counter));
        } else {
            String name = counter.word().replaceAll("[.-]", "_") + (counter.isGauge() ? "" : "_total");
            samples.add(Family.of(name, counter.description()), (double) value);
        }
    }

    private static void collect(ShardView shard, String self, Samples samples) {
        String name = shard.name();
        samples.add(HAS_LEADER, oneIf(shard.leader().isPresent()), name);
        samples.add(IS_LEADER, oneIf(shard.leader().filter(self::equals).isPresent()), name);
        samples.add(READY, oneIf(shard.isReady()), name);
        samples.add(STOPPED, oneIf(shard.isStopped()), name);
        samples.add(VOTERS, shard.voters().size(), name);
        samples.add(TERM, (double) shard.term(), name);
        samples.add(REVISION, (double) shard.revision(), name);
        samples.add(APPLIED, (double) shard.appliedIndex(), name);
    }

    private static void collect(List<Trouble> troubles, Samples samples) {
        samples.add(HEALTHY, oneIf(troubles.isEmpty()));
        for (int i = 0; i < troubles.size(); i++) {
            Trouble each = troubles.get(i);
            boolean named = i < MAX_TROUBLES;
            samples.add(
                    TROUBLE,
                    1,
                    Words.of(each.kind()),
                    named ? each.subject() : SeriesLimiter.OTHER,
                    named ? each.member() : "");
        }
    }
}
