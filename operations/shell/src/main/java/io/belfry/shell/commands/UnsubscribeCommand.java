package io.belfry.shell.commands;

import io.belfry.api.admin.SubscriptionView;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Ends a subscription that this member's console made. */
@Service
@Command(
        scope = "belfry",
        name = "unsubscribe",
        description = "Ends a subscription that was made on this member's console.",
        detailedDescription = """
                Its file stays. Events still in its queue are counted as dropped. If it was its group's
                last instance, the group ends at once, and no publisher waits for another.

                Example:
                  id = (belfry:subscribe --out audit.jsonl '*')
                  belfry:unsubscribe $id""")
public final class UnsubscribeCommand extends BelfryCommand {
    @Argument(name = "ID", required = true, description = "The id that belfry:subscribe or belfry:data-watch printed")
    @Completion(WordCompleter.SubscriptionIds.class)
    String id = "";

    @Override
    void run() throws InterruptedException {
        if (subscriptions.unsubscribe(id)) {
            return;
        }
        SubscriptionView other = answerOf(view.subscriptions()).stream()
                .filter(subscription -> subscription.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no subscription " + id + ". belfry:subscriptions lists them."));
        if (other.member().equals(view.memberName())) {
            throw new IllegalArgumentException("Subscription " + id + " belongs to an application (group "
                    + other.group() + "), not to the console. It ends when that bundle closes it or stops.");
        }
        throw new IllegalArgumentException(
                "Subscription " + id + " belongs to the member " + other.member() + ". Run belfry:unsubscribe there.");
    }
}
