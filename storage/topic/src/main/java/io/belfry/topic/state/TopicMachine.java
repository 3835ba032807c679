package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.StateFiles;
import io.belfry.log.internal.StateMachine;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.segment.SegmentCheck;
import io.belfry.topic.segment.SegmentStore;
import java.io.DataInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Applies the topics' commands, and lets any thread look at the state between two of them. */
public final class TopicMachine implements StateMachine, StateFiles {
    /** One change of the state. */
    public interface Step<T> {
        T take(TopicsState state) throws IOException;
    }

    private final Platform platform;
    private final SegmentStore store;
    private final List<TopicsState.Observer> observers = new CopyOnWriteArrayList<>();
    private volatile TopicsState state;
    private long stampedAt;
    private boolean stamped;
    private volatile long loads;
    private volatile boolean hasTopics;

    public TopicMachine(Platform platform) {
        this(platform, () -> 1);
    }

    /** Makes one of so many on a member, which share the room for indexes and open files. */
    public TopicMachine(Platform platform, IntSupplier machines) {
        this.platform = platform;
        store = new SegmentStore(platform.listeners(), machines);
        state = new TopicsState(store, observers);
        stampedAt = platform.nanoTime();
    }

    public void observe(TopicsState.Observer observer) {
        observers.add(observer);
    }

    /** Looks at the state, which must not be kept or changed. Commands wait meanwhile. */
    public synchronized <T> T look(Function<TopicsState, T> reader) {
        return reader.apply(state);
    }

    /** Like {@link #look}, for a reader that needs the segments. Throws if the replica is stopped or being loaded. */
    public synchronized <T> T read(Function<TopicsState, T> reader) {
        if (!store.isOpen() && !state.topics().isEmpty()) {
            throw new QueueException(Reason.UNAVAILABLE, "This member's replica is stopped, or being loaded.");
        }
        return reader.apply(state);
    }

    /** How often the state has been replaced, perhaps by an earlier one. */
    public long loads() {
        return loads;
    }

    /** How long ago this replica applied an entry with the leader's time, and so about how far the log's time is behind. */
    public synchronized long millisSinceStamp() {
        return TimeUnit.NANOSECONDS.toMillis(platform.nanoTime() - stampedAt);
    }

    @Override
    public byte[] apply(byte[] bytes) throws IOException {
        TopicCommand command = TopicCommand.FORMS.decode(bytes);
        return change(target -> answer(command, target));
    }

    /** Where a topic's entries are, as far as this replica knows. It takes no lock. */
    public @Nullable TopicRoute route(String topic) {
        return state.indexes().route(topic);
    }

    public boolean hasTopics() {
        return hasTopics;
    }

    /** What a command that {@linkplain TopicCommand#mayBeFirst cannot be the first} comes to in an empty state. */
    public byte[] answerWithoutTopics(TopicCommand command) {
        try {
            return answer(command, new TopicsState(store, List.of()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Topic commands need the time. Once there are topics, so does every commit, for its bucket records. */
    @Override
    public boolean needsTime(byte[] command) {
        return hasTopics || (command.length > 0 && command[0] >= TopicCommand.FIRST_TAG);
    }

    @Override
    public void advance(LeaderTime stamp) {
        change(target -> {
            stamped = true;
            stampedAt = platform.nanoTime();
            target.advance(stamp);
            return stamp;
        });
    }

    /** Whether it has never had a command, so that a snapshot can leave it out. */
    public synchronized boolean isEmpty() {
        return !stamped;
    }

    @Override
    public synchronized Image capture() {
        Image image = state::write;
        byte[] bytes = image.toBytes();
        return out -> out.write(bytes);
    }

    @Override
    public synchronized void restore(DataInput in) throws IOException {
        reset();
        state.restore(in);
        stamped = true;
        noteContent();
    }

    @Override
    public synchronized void reset() {
        loads++;
        store.reset();
        state = new TopicsState(store, observers);
        stamped = false;
        hasTopics = false;
    }

    @Override
    public StateFiles files() {
        return this;
    }

    @Override
    public synchronized void open(Path folder) {
        store.open(folder);
        observers.forEach(TopicsState.Observer::onTopics);
        observers.forEach(TopicsState.Observer::onCatalogue);
    }

    @Override
    public synchronized void close() {
        store.close();
    }

    @Override
    public synchronized Map<String, Long> retain() throws IOException {
        return store.retain();
    }

    @Override
    public synchronized void release() throws IOException {
        store.release();
    }

    @Override
    public Optional<String> findDamage(Path file, long length) {
        return SegmentCheck.findDamage(file, length);
    }

    @Override
    public synchronized long bytes() {
        return store.bytes();
    }

    @Override
    public synchronized int count() {
        return store.count();
    }

    @Override
    public synchronized long deletedBytes() {
        return store.deletedBytes();
    }

    private static byte[] answer(TopicCommand command, TopicsState target) throws IOException {
        try {
            return TopicResult.done(command.apply(target));
        } catch (QueueException refusal) {
            return TopicResult.refused(refusal);
        }
    }

    private void noteContent() {
        hasTopics = !state.topics().isEmpty();
    }

    /** Only for the thread that applies the log. After a failure the state is half changed, so nobody reads entries by it until it is loaded again. */
    public synchronized <T> T change(Step<T> step) {
        boolean done = false;
        try {
            T result = step.take(state);
            noteContent();
            done = true;
            return result;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            if (!done) {
                store.close();
            }
        }
    }
}
