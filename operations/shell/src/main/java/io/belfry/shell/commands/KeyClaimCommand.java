package io.belfry.shell.commands;

import io.belfry.api.ListenerRegistration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.apache.karaf.shell.api.action.Argument;

/** A command that changes the claims of a subscription, and waits for that to spread. */
abstract class KeyClaimCommand extends SubscriptionCommand {
    @Argument(index = 1, name = "KEY", required = true, multiValued = true, description = "A key, as events hold it")
    List<Object> keys = List.of();

    final void change(String command, BiFunction<ListenerRegistration, List<String>, CompletionStage<Void>> how)
            throws InterruptedException {
        Optional<ListenerRegistration> registration = subscriptions.find(id);
        if (registration.isEmpty()) {
            throw notOurs(command);
        }
        if (keys.stream().anyMatch(key -> key instanceof Iterable<?> || key instanceof Map<?, ?>)) {
            throw new IllegalArgumentException(
                    "The shell expanded a KEY, since it was not quoted. Put it in single quotes.");
        }
        outcomeOf(
                how.apply(registration.get(), keys.stream().map(String::valueOf).toList()));
    }
}
