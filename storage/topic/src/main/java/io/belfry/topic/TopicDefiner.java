package io.belfry.topic;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.PastedName;
import io.belfry.model.internal.Words;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.routing.TopicViews;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicSettings;
import io.belfry.topic.state.TopicsState;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Creates topics and changes their attributes. It validates the merged attributes, and retries after a concurrent change. */
public record TopicDefiner(TopicRouter router, PushSource pushes, TopicViews views) {
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private record Known(long incarnation, long version, Map<String, String> attributes, boolean isPlaced) {
        static final Known NOTHING = new Known(0, 0, Map.of(), false);
    }

    /** Completes once this member's replica and the topic's shards have it. */
    CompletableFuture<Void> define(String name, Map<String, String> changes, boolean mayCreate) {
        return proposer()
                .latest(state -> known(state, name, changes, mayCreate))
                .thenCompose(known -> {
                    TopicSettings settings = settingsOf(known, changes);
                    return known.equals(Known.NOTHING)
                            ? create(name, settings, PlacementWish.of(changes))
                            : update(name, known, settings);
                })
                .thenCompose(done -> done[0] == 1 ? router.awaitChange(name) : define(name, changes, mayCreate));
    }

    /** Like {@link #define}, and writes nothing if the topic is as asked, as it is at each start of an application but the first. */
    public CompletableFuture<Void> reconcile(String name, Map<String, String> changes) {
        return proposer()
                .latest(state -> known(state, name, changes, true))
                .thenCompose(known -> AttributeRules.merge(known.attributes(), changes)
                                .attributes()
                                .equals(known.attributes())
                        ? CompletableFuture.completedFuture(null)
                        : define(name, changes, true));
    }

    /**
     * Checks the attributes, and gives the choice of the command that creates the topic unless it exists. Its pusher may
     * have yet to start, and the log may be at level 1. If that cannot place it as asked, the command does nothing.
     */
    Supplier<Optional<byte[]>> creation(String name, Map<String, String> attributes) {
        check(name, attributes);
        PlacementWish wish = PlacementWish.of(attributes);
        Map<String, String> own = new HashMap<>(attributes);
        own.keySet().removeIf(AttributeRules::isForPusher);
        TopicSettings whole = AttributeRules.merge(Map.of(), own);
        own.keySet().removeAll(TopicSettings.OF_LEVEL_TWO);
        TopicCommand atLevelOne = wish.needsShards()
                ? new DefinitionCommands.Tick()
                : definition(name, Known.NOTHING, AttributeRules.merge(Map.of(), own));
        return () -> proposer().machine().route(name) == null
                        && proposer().host().isMeetingMembers(wish)
                ? Optional.empty()
                : Optional.of(placing(name, whole, wish).orElse(atLevelOne).encode());
    }

    /** Throws a {@link io.belfry.api.queue.QueueException} if no topic could be created so. */
    public static void check(String name, Map<String, String> attributes) {
        requireOtherDeadLetters(name, AttributeRules.merge(Map.of(), attributes).deadLetterTopic());
    }

    private static void requireOtherDeadLetters(String name, String deadLetters) {
        if (deadLetters.equals(name)) {
            throw TopicChecks.invalid("The topic " + name + " cannot be its own dead-letter topic.");
        }
    }

    /** Throws unless changes name no dead-letter topic, or one that exists and is not the source. */
    static void checkDeadLetters(TopicsState state, String source, Map<String, String> changes) {
        String deadLetters = PastedName.in(changes.getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, ""));
        requireOtherDeadLetters(source, deadLetters);
        if (state.find(deadLetters) == null && state.findConsumer(deadLetters) != null) {
            throw TopicChecks.invalid(
                    deadLetters + " is a consumer, which gets only its topic's entries. Dead letters need a topic.");
        }
        if (!deadLetters.isEmpty() && state.find(deadLetters) == null) {
            throw TopicChecks.invalid("There is no topic " + TopicChecks.shown(deadLetters)
                    + " to take the dead letters. Create it first.");
        }
    }

    /** Whether this member's replica has a topic as these changes would leave it. */
    public boolean isInForce(String name, Map<String, String> changes) {
        return proposer()
                .machine()
                .look(state -> Optional.ofNullable(state.find(name)).map(Topic::settings))
                .filter(old -> isAsAsked(old, changes))
                .isPresent();
    }

    private static boolean isAsAsked(TopicSettings old, Map<String, String> changes) {
        try {
            return AttributeRules.merge(old.attributes(), changes).equals(old);
        } catch (QueueException tooMany) {
            return false;
        }
    }

    private static Known known(TopicsState state, String name, Map<String, String> changes, boolean mayCreate) {
        Topic topic = mayCreate ? state.find(name) : state.require(name);
        checkDeadLetters(state, name, changes);
        if (!TopicChecks.isFifo(name)
                && Words.plain(changes.getOrDefault(TopicAttributes.CONTENT_DEDUPLICATION, ""))
                        .equals("true")) {
            throw TopicChecks.invalid(TopicAttributes.CONTENT_DEDUPLICATION + " is for a name that ends in .fifo.");
        }
        if (topic == null) {
            return Known.NOTHING;
        }
        AttributeRules.merge(topic.settings().attributes(), changes);
        PlacementWish.of(changes).requireMetBy(name, topic.shards());
        return new Known(topic.incarnation(), topic.version(), topic.settings().attributes(), topic.isPlaced());
    }

    private TopicProposer proposer() {
        return router.proposer();
    }

    private TopicSettings settingsOf(Known known, Map<String, String> changes) {
        TopicSettings settings = AttributeRules.merge(known.attributes(), changes);
        if (settings.isPushed() && changes.keySet().stream().anyMatch(AttributeRules::isForPusher)) {
            pushes.check(AttributeRules.forPusher(settings));
        }
        return settings;
    }

    private CompletableFuture<long[]> create(String name, TopicSettings settings, PlacementWish wish) {
        if (proposer().host().isMeetingMembers(wish)) {
            CompletableFuture<Void> pause = new CompletableFuture<>();
            proposer().platform().schedule(() -> pause.complete(null), PAUSE_NANOS);
            return pause.thenComposeAsync(
                    over -> create(name, settings, wish), proposer().platform().listeners());
        }
        CompletableFuture<?> ready = settings.needsLevelTwo() || wish.needsShards()
                ? proposer().reachLevel()
                : CompletableFuture.completedFuture(0);
        return ready.thenCompose(reached -> proposer()
                .submitAndApply(
                        placing(name, settings, wish).orElseGet(() -> definition(name, Known.NOTHING, settings))));
    }

    /** Only its shards know whether a placed topic's default consumer, which this may leave out, still has entries. */
    private CompletableFuture<long[]> update(String name, Known known, TopicSettings settings) {
        TopicCommand command = definition(name, known, settings);
        if (known.isPlaced()
                && !settings.hasDefaultConsumer()
                && TopicSettings.of(known.attributes()).hasDefaultConsumer()) {
            return views.ofConsumer(name)
                    .thenCompose(own -> own.lag() > 0
                            ? CompletableFuture.failedFuture(DefinitionCommands.stillNeeded(name))
                            : proposer().submitAtLevel(command));
        }
        return settings.needsLevelTwo()
                ? proposer().submitAtLevel(command)
                : proposer().submitAndApply(command);
    }

    private Optional<TopicCommand> placing(String name, TopicSettings settings, PlacementWish wish) {
        return proposer()
                .host()
                .members()
                .map(members ->
                        new DefinitionCommands.Create(name, RANDOM.nextLong(), secret(), settings, wish, members));
    }

    private static TopicCommand definition(String name, Known known, TopicSettings settings) {
        return new DefinitionCommands.Define(
                name, known.incarnation(), known.version(), RANDOM.nextLong(), secret(), settings);
    }

    private static byte[] secret() {
        byte[] secret = new byte[SECRET_BYTES];
        RANDOM.nextBytes(secret);
        return secret;
    }
}
