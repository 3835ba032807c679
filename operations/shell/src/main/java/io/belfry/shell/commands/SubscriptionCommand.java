package io.belfry.shell.commands;

import io.belfry.api.admin.SubscriptionView;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;

/** A command about a subscription that this member's console made. */
abstract class SubscriptionCommand extends BelfryCommand {
    @Argument(
            index = 0,
            name = "ID",
            required = true,
            description = "The id that belfry:subscribe or belfry:data-watch printed")
    @Completion(WordCompleter.SubscriptionIds.class)
    String id = "";

    /** Says why the id is not one of this console's. */
    final IllegalArgumentException notOurs(String command) throws InterruptedException {
        Optional<SubscriptionView> other = answerOf(view.subscriptions()).stream()
                .filter(subscription -> subscription.id().equals(id))
                .findFirst();
        if (other.isEmpty()) {
            return new IllegalArgumentException(
                    "There is no subscription " + id + ". belfry:subscriptions lists them.");
        }
        if (other.get().member().equals(view.memberName())) {
            return new IllegalArgumentException("Subscription " + id + " belongs to an application (group "
                    + other.get().group() + "), not to the console. It ends when that bundle closes it or stops.");
        }
        return new IllegalArgumentException("Subscription " + id + " belongs to the member "
                + other.get().member() + ". Run belfry:" + command + " there.");
    }
}
