package io.belfry.monitor.web.page;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.Words;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The groups for the page. Those that the operator looks for come first, and then the troubled, so that a limit hides neither. */
record Groups(Observation seen, String filter) {
    static final int MAX_INSTANCES = 20;

    /** Each group's instances. */
    List<List<SubscriptionView>> all() {
        return seen.subscriptions().stream()
                .collect(Collectors.groupingBy(
                        each -> List.of(each.group(), each.type(), each.isData()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparing((List<SubscriptionView> group) -> !matches(group))
                        .thenComparing(this::rankOf))
                .toList();
    }

    /** Whether the filter is in its name, its type or a member's name, in any case. */
    boolean matches(List<SubscriptionView> group) {
        String wanted = filter.toLowerCase(Locale.ROOT);
        return group.stream()
                .flatMap(each -> Stream.of(each.group(), each.type(), each.member()))
                .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(wanted));
    }

    /** What it says of the group holds for all instances, listed or not. */
    Object json(List<SubscriptionView> group) {
        SubscriptionView oldest = group.get(0);
        List<SubscriptionView> instances = group.stream()
                .sorted(Comparator.comparing(this::isWell)
                        .thenComparing(each -> !conflicts(each))
                        .thenComparing(SubscriptionView::member))
                .toList();
        Map<String, Set<String>> troubles = new TreeMap<>();
        group.forEach(each -> HealthDiagnosis.of(each, seen)
                .ifPresent(kind -> troubles.computeIfAbsent(Words.of(kind), word -> new TreeSet<>())
                        .add(each.member())));
        return new JsonObjectBuilder()
                .with("name", oldest.group())
                .with("type", oldest.type())
                .with("policy", oldest.groupPolicy())
                .with(
                        "members",
                        group.stream().map(SubscriptionView::member).distinct().toList())
                .with("troubles", troubles)
                .with("hasConflict", group.stream().anyMatch(Groups::conflicts))
                .with("backlog", sum(group, Account::backlog))
                .with("delivered", sum(group, Account::delivered))
                .with("dropped", sum(group, Groups::dropped))
                // It changes when the sums are of other instances than before, and so give no rate.
                .with(
                        "summed",
                        group.stream()
                                .filter(each -> each.account().isPresent())
                                .map(SubscriptionView::id)
                                .collect(Collectors.toSet())
                                .hashCode())
                .withFirst(MAX_INSTANCES, "instances", instances, this::instance)
                .json();
    }

    /** The sort key. A listener's own trouble ranks before its member's, which affects most groups at once. */
    private int rankOf(List<SubscriptionView> group) {
        if (group.stream().anyMatch(each -> each.account().isPresent() && !isWell(each))) {
            return 0;
        }
        if (!group.stream().allMatch(this::isWell)) {
            return 1;
        }
        return group.stream().anyMatch(Groups::conflicts)
                        || sum(group, Groups::dropped).orElse(0L) > 0
                ? 2
                : 3;
    }

    private Object instance(SubscriptionView subscription) {
        Optional<Account> account = subscription.account();
        return new JsonObjectBuilder()
                .with("id", subscription.id())
                .with("member", subscription.member())
                .with("policy", subscription.policy())
                .with("capacity", subscription.capacity())
                .with("trouble", HealthDiagnosis.of(subscription, seen).map(Words::of))
                .with("blockedSeconds", account.flatMap(Account::blockedFor).map(Duration::toSeconds))
                .with("backlog", account.map(Account::backlog))
                .with("delivered", account.map(Account::delivered))
                .with("dropped", account.map(Groups::dropped))
                .with("drops", account.map(AdminJson::drops).orElse(Map.of()))
                .json();
    }

    private boolean isWell(SubscriptionView subscription) {
        return HealthDiagnosis.of(subscription, seen).isEmpty();
    }

    private static boolean conflicts(SubscriptionView subscription) {
        return !subscription.policy().equals(subscription.groupPolicy());
    }

    private static long dropped(Account account) {
        return account.dropped().values().stream().mapToLong(Long::longValue).sum();
    }

    /** Nothing if none of its members has answered. */
    private static Optional<Long> sum(List<SubscriptionView> group, Function<Account, Long> figure) {
        return group.stream()
                .flatMap(each -> each.account().stream())
                .map(figure)
                .reduce(Long::sum);
    }
}
