package io.belfry.model.internal;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Trouble;
import io.belfry.api.admin.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON values that the console and the monitor both give. */
public final class AdminJson {
    private AdminJson() {}

    /** The answer of a health check. */
    public static Map<String, Object> health(List<Trouble> troubles) {
        Map<String, Object> health = new LinkedHashMap<>();
        health.put("healthy", troubles.isEmpty());
        health.put("troubles", troubles.stream().map(AdminJson::trouble).toList());
        return health;
    }

    /** One row of it. */
    public static Map<String, Object> trouble(Trouble trouble) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("kind", Words.of(trouble.kind()));
        row.put("subject", trouble.subject());
        row.put("member", trouble.member());
        row.put("cause", trouble.cause());
        row.put("advice", trouble.advice());
        return row;
    }

    /** What a subscription has dropped, by the word for each reason. */
    public static Map<String, Long> drops(Account account) {
        Map<String, Long> byReason = new TreeMap<>();
        account.dropped().forEach((reason, count) -> byReason.put(reason.word(), count));
        return byReason;
    }

    /** One row of an explanation. */
    public static Map<String, Object> verdict(Verdict verdict) {
        SubscriptionView subscription = verdict.subscription();
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("id", subscription.id());
        row.put("member", subscription.member());
        row.put("group", subscription.group());
        row.put("type", subscription.type());
        row.put("policy", subscription.groupPolicy());
        row.put("chosen", verdict.cause() == Verdict.Cause.CHOSEN);
        row.put("cause", Words.of(verdict.cause()));
        row.put("detail", verdict.detail());
        return row;
    }

    public static Map<String, @Nullable Object> owners(OwnersView group) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("group", group.group());
        row.put("type", group.type());
        row.put("policy", group.policy());
        row.put("owners", group.owners());
        row.put("claims", group.claims());
        row.put("held", group.held());
        row.put("waiting_for", group.waitingFor().orElse(null));
        row.put("waited_millis", group.waited().toMillis());
        return row;
    }
}
