package io.belfry.monitor.web.metrics;

import io.belfry.api.admin.Counter;
import io.belfry.api.admin.LinkView;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.MemoryView;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.admin.Trouble;
import io.belfry.model.internal.Words;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.util.List;

/** This member's counters, links and replica, and the troubles that it sees. The list of members bounds their labels. */
final class MemberMetrics {
    static final int MAX_TROUBLES = 100;

    private MemberMetrics() {}

    static void collect(Observation seen, Samples samples) {
        samples.row("version", seen.version(), "provider", seen.provider().orElse(""))
                .add("version", 1, "1, with the release in a label");
        seen.report().counters().forEach((counter, value) -> collect(counter, value, samples));
        for (MemberView member : seen.members()) {
            if (!member.isLocal()) {
                samples.row("peer", member.name())
                        .flag("peer_reachable", member.isReachable(), "1 while another member is reachable");
            }
        }
        for (LinkView link : seen.report().links()) {
            Samples.Row row = samples.row("peer", link.to());
            row.add("link_events_total", link.events(), "Events sent to another member");
            row.add("link_bytes_total", link.bytes(), "Bytes in those events");
            row.add("link_queued", link.queued(), "Copies that wait to be sent there");
        }
        samples.row()
                .add(
                        "handover_held",
                        seen.owners().stream().mapToLong(OwnersView::held).sum(),
                        "Events that wait here for a handover, a claim or a lease");
        samples.row()
                .add(
                        "handover_wait_seconds",
                        seen.owners().stream()
                                .mapToLong(group -> group.waited().toSeconds())
                                .max()
                                .orElse(0),
                        "The longest that a group has now waited for one");
        samples.row().add("memory_budget_bytes", seen.memory().budget(), "The memory budget");
        for (MemoryView.Holder holder : seen.memory().holders()) {
            samples.row("holder", holder.name())
                    .add("memory_held_bytes", holder.bytes(), "What its largest holders keep");
        }
        seen.shards().forEach(shard -> collect(shard, seen.member(), samples.row("shard", shard.name())));
        collect(HealthDiagnosis.of(seen), samples);
    }

    /** A drop counter's name without the prefix that all of them share. */
    static String reasonOf(Counter drop) {
        return drop.word().substring(drop.word().indexOf('.') + 1);
    }

    private static void collect(Counter counter, long value, Samples samples) {
        if (counter.isDrop()) {
            samples.row("reason", reasonOf(counter)).add("dropped_total", value, "Copies dropped here");
        } else {
            String name = counter.word().replaceAll("[.-]", "_") + (counter.isGauge() ? "" : "_total");
            samples.row().add(name, value, counter.description());
        }
    }

    private static void collect(ShardView shard, String self, Samples.Row row) {
        row.flag("shard_has_leader", shard.leader().isPresent(), "1 while a leader is known");
        row.flag("shard_is_leader", shard.leader().filter(self::equals).isPresent(), "1 while this member leads");
        row.flag("shard_ready", shard.isReady(), "1 while this member can serve it");
        row.flag("shard_stopped", shard.isStopped(), "1 while a problem stops this replica");
        row.add("shard_voters", shard.voters().size(), "How many members vote");
        row.add("shard_term", shard.term(), "Raft's term, which each election raises");
        row.add("shard_revision", shard.revision(), "The last commit applied here");
        row.add("shard_applied_index", shard.appliedIndex(), "The last log entry applied here");
        row.flag("shard_has_replica", shard.hasReplica(), "1 while this member holds a replica");
        row.flag("shard_moving", shard.move().isPresent(), "1 while replicas come or go");
        row.add("shard_topics", shard.topics(), "Topics and partitions on it");
        row.add("shard_bytes", shard.bytes(), "What their entries take on each replica's disk");
        row.add(
                "shard_waiting_records",
                shard.waitingRecords(),
                "Bucket records and dead letters that wait for other shards");
    }

    private static void collect(List<Trouble> troubles, Samples samples) {
        samples.row().flag("healthy", troubles.isEmpty(), "1 while belfry:health passes here");
        for (int i = 0; i < troubles.size(); i++) {
            Trouble each = troubles.get(i);
            boolean named = i < MAX_TROUBLES;
            String subject = named ? each.subject() : SeriesLimiter.OTHER;
            samples.row("kind", Words.of(each.kind()), "subject", subject, "at", named ? each.member() : "")
                    .add("trouble", 1, "What belfry:health names");
        }
    }
}
