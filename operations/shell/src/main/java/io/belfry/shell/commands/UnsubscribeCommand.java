package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Ends a subscription that this member's console made. */
@Service
@Command(
        scope = "belfry",
        name = "unsubscribe",
        description = "Ends a subscription that was made on this member's console.",
        detailedDescription = """
                Its file stays. Events still in its queue are counted as dropped. If it was its group's
                last instance, the group ends at once, and no publisher waits for another. A durable group goes on until its topic is deleted.

                Example:
                  id = (belfry:subscribe --out audit.jsonl '*')
                  belfry:unsubscribe $id""")
public final class UnsubscribeCommand extends SubscriptionCommand {
    @Override
    void run() throws InterruptedException {
        if (!subscriptions.unsubscribe(id)) {
            throw notOurs("unsubscribe");
        }
    }
}
