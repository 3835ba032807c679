package io.belfry.monitor.internal;

import io.belfry.api.admin.AbsentGroup;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Connector;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.MemoryView;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Trouble;
import io.belfry.api.admin.Trouble.Kind;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides what is wrong with the cluster now, for every health check. Earlier drops and a deep topic that still has room do not count:
 * they are left to alert rules, whose thresholds the operator sets.
 */
public final class HealthDiagnosis {
    static final Trouble NO_BROKER = new Finding(
            Kind.BROKER,
            "",
            "",
            "This member's broker is not running.",
            "If bundle:list shows it stopped, start it. Else its log has the cause.");

    private static final Set<String> FAILING_PUSHER = Set.of("retrying", "blocked");
    private static final int HOLDERS_NAMED = 3;

    /** Longer than it takes an exclusive group to replace a holder that has died. */
    private static final Duration LONG_HANDOVER = Duration.ofSeconds(15);

    private final Observation seen;
    private final List<Trouble> found = new ArrayList<>();

    private HealthDiagnosis(Observation seen) {
        this.seen = seen;
    }

    /** All troubles, in the order of their kinds. */
    public static List<Trouble> of(Observation seen) {
        HealthDiagnosis diagnosis = new HealthDiagnosis(seen);
        diagnosis.examine();
        return diagnosis.found.stream()
                .sorted(Comparator.comparing(Trouble::kind))
                .toList();
    }

    /** What is wrong with a subscription, or with the member that it is on. */
    public static Optional<Kind> of(SubscriptionView subscription, Observation seen) {
        if (!subscription.isReachable()) {
            return Optional.of(Kind.UNREACHABLE);
        }
        if (seen.silent().contains(subscription.member())) {
            return Optional.of(Kind.SILENT);
        }
        return subscription.account().flatMap(HealthDiagnosis::of);
    }

    /** Whether a consumer's endpoint fails to take what is pushed. */
    public static boolean isPushFailing(ConsumerView consumer) {
        return consumer.pusher()
                .filter(pusher -> FAILING_PUSHER.contains(pusher.state()))
                .isPresent();
    }

    /** Whether that of any of a topic's consumers does. */
    public static boolean isPushFailing(TopicView topic) {
        return topic.consumers().stream().anyMatch(HealthDiagnosis::isPushFailing);
    }

    /**
     * Whether a member can serve clients. Another member's absence and a slow listener do not count, or one fault would
     * take every member out of a load balancer.
     */
    static boolean isReady(Parts parts) {
        return parts.broker().filter(HealthDiagnosis::hasJoined).isPresent()
                && parts.isDefaultShardReady()
                && parts.connectors().allMatch(Connector::isReady);
    }

    /** Whether it has a provider or is alone by design. One whose settings were refused at start only looks alone, and does not count. */
    private static boolean hasJoined(BrokerView broker) {
        return broker.provider().isPresent()
                || (broker.members().size() == 1 && broker.problems().isEmpty());
    }

    private static Optional<Kind> of(Account account) {
        if (account.blockedFor().isPresent()) {
            return Optional.of(Kind.BLOCKED);
        }
        return account.isSlow() ? Optional.of(Kind.SLOW) : Optional.empty();
    }

    private void examine() {
        String self = seen.member();
        seen.problems().forEach(problem -> here(Kind.BROKER, self, self + ": " + problem, ""));
        seen.partsProblems().forEach(problem -> here(Kind.PART, self, self + ": " + problem, ""));
        seen.members().forEach(this::examine);
        if (seen.lacksShard()) {
            here(
                    Kind.SHARD,
                    "default",
                    "The data trees are installed on " + self + ", but its replica is not running.",
                    "Its log has the cause, such as a refused setting.");
        }
        seen.shards().forEach(this::examine);
        seen.uncertainty()
                .ifPresent(cause -> here(Kind.ABSENT, self, self + " confirms no at-least-once event. " + cause, ""));
        seen.absentGroups().forEach(this::examine);
        seen.owners().forEach(this::examine);
        seen.subscriptions().forEach(each -> each.account().ifPresent(account -> examine(each, account)));
        examine(seen.memory());
        if (seen.topics().state() == Observation.Topics.State.NO_ANSWER) {
            here(Kind.TOPIC, "", "The topics could not be read on " + self + " in time.", "See belfry:shards.");
        }
        seen.topics().all().forEach(this::examine);
    }

    private void examine(MemberView member) {
        String name = member.name();
        if (!member.isReachable()) {
            String address = member.address().map(known -> " at " + known).orElse("");
            found.add(new Finding(
                    Kind.UNREACHABLE,
                    name,
                    name,
                    name + " is unreachable.",
                    "See whether it runs" + address + ", and what belfry:members says there."));
        } else if (seen.silent().contains(name)) {
            found.add(new Finding(
                    Kind.SILENT,
                    name,
                    name,
                    name + " did not answer within two seconds.",
                    "It is frozen or overloaded, or has only just gone."));
        }
    }

    private void examine(AbsentGroup group) {
        found.add(new Finding(
                Kind.ABSENT,
                group.group(),
                group.member(),
                "The group " + group.group() + " has had no instance within reach for "
                        + group.absentFor().toSeconds() + " s, so at-least-once events of " + group.type()
                        + " wait for it or fail.",
                group.isClosed()
                        ? "Its last instance, on " + group.member()
                                + ", has closed. The group ends by itself unless another comes."
                        : "Bring " + group.member() + " back, or start an instance on another member."));
    }

    private void examine(OwnersView group) {
        if (group.waited().compareTo(LONG_HANDOVER) >= 0) {
            here(
                    Kind.HANDOVER,
                    group.group(),
                    "The group " + group.group() + " has waited "
                            + group.waited().toSeconds() + " s for "
                            + group.waitingFor().orElse("") + ".",
                    "Events of " + group.type() + " wait meanwhile. See belfry:owners on each member.");
        }
    }

    private void examine(ShardView shard) {
        String name = shard.name();
        shard.problems().forEach(problem -> here(Kind.SHARD, name, "The shard " + name + ": " + problem, ""));
        if (shard.isStopped()) {
            return;
        }
        if (shard.voters().size() == 1 && seen.members().size() > 1) {
            here(
                    Kind.SHARD,
                    name,
                    "Of " + seen.members().size() + " members only "
                            + shard.voters().get(0) + " votes in the shard " + name
                            + ", so a commit is on one disk when it is acknowledged.",
                    "Give others a vote with belfry:voter-add"
                            + (name.equals("default") ? "." : " --shard " + name + "."));
        }
        if (shard.leader().isEmpty()) {
            here(
                    Kind.NO_LEADER,
                    name,
                    "The shard " + name + " has no leader.",
                    shard.voters().isEmpty()
                            ? "See belfry:shards."
                            : (name.equals("default") ? "Nothing commits" : "Its topics are unavailable")
                                    + " until a majority of " + String.join(", ", shard.voters()) + " is up.");
        } else if (!shard.isReady() && shard.move().isEmpty()) {
            here(Kind.SHARD, name, seen.member() + " is catching up with the shard " + name + ".", "");
        }
    }

    private void examine(SubscriptionView subscription, Account account) {
        of(account).ifPresent(kind -> {
            String state = account.blockedFor()
                    .map(time -> "has been blocked for " + time.toSeconds() + " s")
                    .orElse("is slow");
            String cause = String.format(
                    Locale.ROOT,
                    "The listener of %s on %s %s, with a backlog of %,d.",
                    subscription.group(),
                    subscription.member(),
                    state,
                    account.backlog());
            String advice = "It is subscription " + subscription.id() + ", to " + subscription.type() + "."
                    + (account.isSlow() ? " At-most-once events that find its queue full are dropped." : "")
                    + (kind == Kind.BLOCKED
                            ? " If it keeps failing one event, that member's log says why. Otherwise shell:threads there shows where it waits."
                            : "");
            found.add(new Finding(kind, subscription.group(), subscription.member(), cause, advice));
        });
    }

    private void examine(MemoryView memory) {
        if (memory.isShort()) {
            here(
                    Kind.MEMORY,
                    seen.member(),
                    seen.member() + " has used " + mebibytes(memory.used()) + " of its memory budget of "
                            + mebibytes(memory.budget()) + ", so its queues take less than usual.",
                    memory.holders().stream()
                            .limit(HOLDERS_NAMED)
                            .map(holder -> holder.name() + " (" + mebibytes(holder.bytes()) + ")")
                            .collect(Collectors.joining(", ", "Most is held by: ", ".")));
        }
    }

    private static String mebibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MiB", bytes / (double) (1 << 20));
    }

    private void examine(TopicView topic) {
        String name = topic.name();
        topic.problems().forEach(problem -> here(Kind.TOPIC, name, "The topic " + name + ": " + problem, ""));
        for (ConsumerView consumer : topic.consumers()) {
            if (isPushFailing(consumer)) {
                TopicView.Pusher pusher = consumer.pusher().orElseThrow();
                here(
                        Kind.PUSH,
                        consumer.name(),
                        "The pusher of the "
                                + (consumer.name().equals(name)
                                        ? "topic " + name + " is " + pusher.state() + "."
                                        : "consumer " + consumer.name() + " of the topic " + name + " is "
                                                + pusher.state() + ", with a lag of " + consumer.lag() + " entries."),
                        pusher.lastError()
                                .map(error -> "Its last error: " + error)
                                .orElse(""));
            }
        }
    }

    private void here(Kind kind, String subject, String cause, String advice) {
        found.add(new Finding(kind, subject, seen.member(), cause, advice));
    }
}
