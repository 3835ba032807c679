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
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The groups for the page. The troubled come first, so that a limit never hides them. */
record Groups(Observation seen) {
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
                .sorted(Comparator.comparing(this::rankOf))
                .toList();
    }

    Object json(List<SubscriptionView> group) {
        SubscriptionView oldest = group.get(0);
        List<SubscriptionView> instances = group.stream()
                .sorted(Comparator.comparing(this::isWell).thenComparing(SubscriptionView::member))
                .toList();
        return new JsonObjectBuilder()
                .with("name", oldest.group())
                .with("type", oldest.type())
                .with("policy", oldest.groupPolicy())
                .with("troubled", !isWell(instances.get(0)))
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
        return accountsOf(group).anyMatch(account -> !account.dropped().isEmpty()) ? 2 : 3;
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
                .with("drops", account.map(AdminJson::drops).orElse(Map.of()))
                .json();
    }

    private boolean isWell(SubscriptionView subscription) {
        return HealthDiagnosis.of(subscription, seen).isEmpty();
    }

    private static Stream<Account> accountsOf(List<SubscriptionView> group) {
        return group.stream().flatMap(each -> each.account().stream());
    }
}
