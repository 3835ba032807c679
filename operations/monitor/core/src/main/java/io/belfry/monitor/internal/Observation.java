package io.belfry.monitor.internal;

import io.belfry.api.admin.AbsentGroup;
import io.belfry.api.admin.MemberReport;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.MemoryView;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.queue.TopicView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The cluster at one moment, as one member sees it.
 *
 * @param problems those of this member's broker
 * @param partsProblems those of its other parts
 * @param reports of the members that answered, by name
 * @param silent the members that were reachable throughout, and did not answer
 * @param lacksShard whether the data trees are installed but not running
 */
public record Observation(
        String member,
        String version,
        Optional<String> provider,
        List<String> problems,
        List<String> partsProblems,
        List<Map<String, Map<String, Long>>> connectorCounters,
        List<MemberView> members,
        Map<String, MemberReport> reports,
        Set<String> silent,
        List<SubscriptionView> subscriptions,
        List<AbsentGroup> absentGroups,
        List<OwnersView> owners,
        Optional<String> uncertainty,
        MemoryView memory,
        boolean lacksShard,
        List<ShardView> shards,
        Topics topics) {

    /** The topics, if they could be read. */
    public record Topics(State state, List<TopicView> all) {
        /** How the reading went. */
        public enum State {
            READ,
            NOT_INSTALLED,
            /** It was not tried, since the replica is not ready. */
            NOT_READY,
            NO_ANSWER
        }

        static Topics none(State state) {
            return new Topics(state, List.of());
        }
    }

    /** This member's own report. */
    public MemberReport report() {
        return Objects.requireNonNull(reports.get(member));
    }
}
