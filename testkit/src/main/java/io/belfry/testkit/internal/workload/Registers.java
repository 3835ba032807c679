package io.belfry.testkit.internal.workload;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static java.util.Objects.requireNonNull;

import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.PathPattern;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.TestTopic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Commits to, reads and watches the registers. Each commit also writes a bucket's object, in the other store. */
public final class Registers {
    private static final DataPath ROOT = DataPath.of("registers");
    private static final DataPath OBJECT = DataPath.of(TestTopic.CHANGES.word(), "latest", "body");
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final List<String> POLICIES = List.of("all", "leader", "singleton", "round-robin", "by-key");

    private final DataBroker data;
    private final Journal journal;
    private final Random random;

    public Registers(DataBroker data, Journal journal, Random random) {
        this.data = data;
        this.journal = journal;
        this.random = random;
        POLICIES.forEach(this::watch);
    }

    public CompletionStage<?> commit() {
        DataTransaction transaction = data.newTransaction();
        String name = anyName();
        if (random.nextInt(3) > 0) {
            String other = anyName();
            return commit(transaction, Map.of(), name, other.equals(name) ? List.of(anyName()) : List.of());
        }
        return transaction.read(OPERATIONAL, ROOT.child(name)).thenCompose(value -> {
            Map<String, Long> read = Map.of(name, value.map(Registers::idOf).orElse(DataFact.ABSENT));
            return commit(transaction, read, name, List.of());
        });
    }

    public CompletionStage<?> read() {
        long id = journal.begin(DataFact.Read::new);
        return Refusals.noted(journal, id, data.snapshot(), trees -> new DataFact.Saw(id, trees.revision(), in(trees)));
    }

    public void noteReplica() {
        DataSnapshot trees = data.localSnapshot();
        journal.note(new DataFact.Replica(trees.revision(), in(trees)));
    }

    /** Locked, so that the journal has the order of the calls. */
    private synchronized CompletionStage<?> commit(
            DataTransaction transaction, Map<String, Long> read, String put, List<String> deletes) {
        long id = journal.nextId();
        List<String> puts = List.of(put, DataFact.LAST);
        puts.forEach(name -> transaction.put(OPERATIONAL, ROOT.child(name), id));
        deletes.forEach(name -> transaction.delete(OPERATIONAL, ROOT.child(name)));
        transaction.put(CONFIGURATION, OBJECT, TestTopic.CHANGES.body(id));
        journal.note(new DataFact.Commit(id, read, puts, deletes));
        return Refusals.noted(journal, id, transaction.commit(), done -> new DataFact.Committed(id, done.revision()));
    }

    private void watch(String policy) {
        long id = journal.begin(call -> new DataFact.Watch(call, policy));
        var unused = data.watch(OPERATIONAL, PathPattern.parse(ROOT + "/*"))
                .scope(DataChangeScope.BASE)
                .group("registers-" + policy)
                .selector(Selectors.parse(policy))
                .to(event -> journal.note(changed(id, event)))
                .spread()
                .thenRun(() -> journal.note(new Fact.Done(id)));
    }

    private static DataFact changed(long watch, DataChangeEvent event) {
        Map<String, Long> after = byName(event.created());
        after.putAll(byName(event.updated()));
        return new DataFact.Changed(watch, event.revision(), event.isInitial(), byName(event.original()), after);
    }

    private Map<String, Long> in(DataSnapshot trees) {
        Map<String, Long> registers = new TreeMap<>();
        trees.read(OPERATIONAL, ROOT)
                .ifPresent(all -> ((Map<?, ?>) all).forEach((name, id) -> registers.put((String) name, idOf(id))));
        Optional<String> expected =
                Optional.ofNullable(registers.get(DataFact.LAST)).map(TestTopic.CHANGES::body);
        if (!expected.equals(trees.read(CONFIGURATION, OBJECT).map(Object::toString))) {
            journal.note(new RunFact.Surprise("the two stores differ in their last commit, at " + trees.revision()));
        }
        return registers;
    }

    private static Map<String, Long> byName(Map<DataPath, @Nullable Object> nodes) {
        Map<String, Long> registers = new TreeMap<>();
        nodes.forEach((path, id) -> registers.put(path.name(), idOf(id)));
        return registers;
    }

    private static long idOf(@Nullable Object value) {
        return ((Number) requireNonNull(value)).longValue();
    }

    private String anyName() {
        return NAMES.get(random.nextInt(NAMES.size()));
    }
}
