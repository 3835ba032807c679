package io.belfry.testkit.internal.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Lines in the order of their moments, looked up by kind. Immutable. */
public final class History {
    /** The moment of what has not happened. */
    public static final long NEVER = Long.MAX_VALUE;

    private final List<HistoryLine<?>> lines;
    private final Map<Class<?>, List<HistoryLine<?>>> byKind = new HashMap<>();
    private final Map<Long, HistoryLine<Fact.Answer>> answers = new HashMap<>();

    public History(List<HistoryLine<?>> lines) {
        this.lines = List.copyOf(lines);
        for (HistoryLine<?> line : lines) {
            byKind.computeIfAbsent(line.fact().getClass(), unused -> new ArrayList<>())
                    .add(line);
            if (line.fact() instanceof Fact.Answer answer) {
                answers.put(answer.id(), new HistoryLine<>(line.at(), line.client(), answer));
            }
        }
    }

    public List<HistoryLine<?>> lines() {
        return lines;
    }

    /** The lines of one record. */
    public <F extends Fact> List<HistoryLine<F>> lines(Class<F> kind) {
        return byKind.getOrDefault(kind, List.of()).stream()
                .map(line -> new HistoryLine<>(line.at(), line.client(), kind.cast(line.fact())))
                .toList();
    }

    public <F extends Fact> Optional<HistoryLine<F>> last(Class<F> kind) {
        return lines(kind).stream().reduce((earlier, later) -> later);
    }

    /** Each host's last fact of one kind. */
    public <F extends Fact> Map<String, F> lastByHost(Class<F> kind) {
        return lastBy(kind, HistoryLine::host);
    }

    /** The last fact of one kind for each key. */
    public <F extends Fact, K> Map<K, F> lastBy(Class<F> kind, Function<HistoryLine<F>, K> key) {
        Map<K, F> last = new LinkedHashMap<>();
        lines(kind).forEach(line -> last.put(key.apply(line), line.fact()));
        return last;
    }

    /** The operations of one kind by id, in the order of their calls. */
    public <C extends Fact.Call> Map<Long, Operation<C>> operations(Class<C> kind) {
        Map<Long, Operation<C>> operations = new LinkedHashMap<>();
        for (HistoryLine<C> line : lines(kind)) {
            long id = line.fact().id();
            operations.put(id, new Operation<>(line, answers.get(id)));
        }
        return operations;
    }
}
