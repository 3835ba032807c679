package io.belfry.shell.commands;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows who listens to what, and how they keep up. */
@Service
@Command(
        scope = "belfry",
        name = "subscriptions",
        description = "Lists the whole cluster's subscriptions, with their backlog and counts.",
        detailedDescription = """
                A member that does not answer within two seconds has no figures. The JSON also has each filter, and \
                the drops by reason.

                Examples:
                  belfry:subscriptions
                  belfry:subscriptions --json""")
public final class SubscriptionsCommand extends ReportCommand {
    @Override
    void run() throws InterruptedException {
        var table = table(answerOf(view.subscriptions()))
                .text("Group", SubscriptionView::group)
                .text("Type", SubscriptionView::type)
                .text("Policy", SubscriptionView::policy)
                .text("Member", SubscriptionView::member)
                .figure("Backlog", each -> each.account().map(Account::backlog))
                .figure("Delivered", each -> each.account().map(Account::delivered))
                .figure("Dropped", each -> each.account().map(SubscriptionsCommand::dropped))
                .text("State", SubscriptionsCommand::state)
                .text("Id", SubscriptionView::id);
        print(table, SubscriptionsCommand::toJson);
    }

    private static String state(SubscriptionView subscription) {
        List<String> marks = new ArrayList<>();
        if (!subscription.isReachable()) {
            marks.add("unreachable");
        } else if (subscription.account().isEmpty()) {
            marks.add("no answer");
        }
        if (subscription.account().filter(Account::isSlow).isPresent()) {
            marks.add("slow");
        }
        if (subscription.account().flatMap(Account::blockedFor).isPresent()) {
            marks.add("blocked");
        }
        if (isInConflict(subscription)) {
            marks.add("conflict: the group follows " + subscription.groupPolicy());
        }
        return marks.isEmpty() ? "ok" : String.join(", ", marks);
    }

    private static Map<String, @Nullable Object> toJson(SubscriptionView subscription) {
        Optional<Account> account = subscription.account();
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("id", subscription.id());
        row.put("member", subscription.member());
        row.put("group", subscription.group());
        row.put("type", subscription.type());

        row.put("policy", subscription.policy());
        row.put("group_policy", subscription.groupPolicy());
        row.put("conflict", isInConflict(subscription));
        row.put("reachable", subscription.isReachable());
        row.put("backlog", account.map(Account::backlog).orElse(null));
        row.put("delivered", account.map(Account::delivered).orElse(null));
        row.put("dropped", account.map(SubscriptionsCommand::dropped).orElse(null));
        row.put("drops", account.map(AdminJson::drops).orElse(null));
        row.put("slow", account.map(Account::isSlow).orElse(null));
        row.put("blocked", account.map(known -> known.blockedFor().isPresent()).orElse(null));
        row.put("kind", subscription.isData() ? "data" : "notification");
        row.put("overflow", Words.of(subscription.overflow()));
        row.put("capacity", subscription.capacity());
        row.put("filter", Json.parse(CompiledFilter.toJson(subscription.filter())));
        return row;
    }

    private static boolean isInConflict(SubscriptionView subscription) {
        return !subscription.policy().equals(subscription.groupPolicy());
    }

    private static long dropped(Account account) {
        return account.dropped().values().stream().mapToLong(Long::longValue).sum();
    }
}
