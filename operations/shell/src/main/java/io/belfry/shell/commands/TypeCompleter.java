package io.belfry.shell.commands;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.SubscriptionView;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the names of the types that somebody subscribes to. */
@Service
public final class TypeCompleter extends WordCompleter {
    @Reference
    BrokerView view;

    @Override
    Stream<String> words() {
        return view.subscriptions().toCompletableFuture().join().stream()
                .filter(subscription -> !subscription.isData())
                .map(SubscriptionView::type)
                .filter(type -> !type.endsWith("*"));
    }
}
