package io.belfry.shell.commands;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketView;
import io.belfry.model.internal.Text;
import io.belfry.shell.data.ConsoleData;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.shell.queue.ConsoleQueues;
import java.util.List;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.completers.StringsCompleter;

/** Completes from words that are looked up at each press of Tab. */
abstract class WordCompleter implements Completer {
    @Reference
    BrokerView view;

    @Reference
    ConsoleSubscriptions subscriptions;

    @Reference
    ConsoleQueues queues;

    @Reference
    ConsoleData data;

    abstract Stream<String> words();

    @Override
    public final int complete(Session session, CommandLine line, List<String> candidates) {
        List<String> printable =
                words().filter(word -> Text.inert(word).equals(word)).toList();
        return new StringsCompleter(printable).complete(session, line, candidates);
    }

    /** Completes the members' names. */
    @Service
    public static final class Members extends WordCompleter {
        @Override
        Stream<String> words() {
            return view.members().stream().map(MemberView::name);
        }
    }

    /** Completes the names of the cluster's groups. */
    @Service
    public static final class Groups extends WordCompleter {
        @Override
        Stream<String> words() {
            return view.subscriptions().toCompletableFuture().join().stream().map(SubscriptionView::group);
        }
    }

    /** Completes the names of the types that somebody subscribes to. */
    @Service
    public static final class Types extends WordCompleter {
        @Override
        Stream<String> words() {
            return view.subscriptions().toCompletableFuture().join().stream()
                    .filter(subscription -> !subscription.isData())
                    .map(SubscriptionView::type)
                    .filter(type -> !type.endsWith("*"));
        }
    }

    /** Completes the ids of the subscriptions that this member's console made. */
    @Service
    public static final class SubscriptionIds extends WordCompleter {
        @Override
        Stream<String> words() {
            return subscriptions.ids().stream().sorted();
        }
    }

    /** Completes the shards' names. */
    @Service
    public static final class Shards extends WordCompleter {
        @Override
        Stream<String> words() {
            return data.shardNames();
        }
    }

    /** Completes the names of topics. */
    @Service
    public static final class Topics extends WordCompleter {
        @Override
        Stream<String> words() {
            return queues.topicNames();
        }
    }

    /** Completes the names of consumers. */
    @Service
    public static final class Consumers extends WordCompleter {
        @Override
        Stream<String> words() {
            return queues.consumerNames();
        }
    }

    /** Completes the names of the buckets that were given one or have bindings. */
    @Service
    public static final class Buckets extends WordCompleter {
        @Override
        Stream<String> words() {
            return queues.knownBuckets().map(BucketView::name);
        }
    }

    /** Completes the ids of the buckets' bindings. */
    @Service
    public static final class BindingIds extends WordCompleter {
        @Override
        Stream<String> words() {
            return queues.knownBuckets()
                    .flatMap(bucket -> bucket.bindings().stream())
                    .map(BucketBinding::id);
        }
    }
}
