package io.belfry.queue.state;

import io.belfry.api.data.DataSnapshot;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.queue.parts.PartCheck;
import io.belfry.queue.parts.PartStore;
import io.belfry.shard.internal.MachineFiles;
import io.belfry.shard.internal.Stamp;
import io.belfry.tree.internal.Annex;
import java.io.DataInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Applies the queue's commands, and lets any thread look at the state between two of them. */
public final class QueueMachine implements Annex.State, MachineFiles {
    private final PartStore store = new PartStore();
    private final QueueState.Observer observer;
    private final Supplier<DataSnapshot> trees;
    private QueueState state;
    private long stampedAt = System.nanoTime();
    private long loads;
    private volatile boolean hasTopics;
    private volatile boolean used;

    public QueueMachine(QueueState.Observer observer, Supplier<DataSnapshot> trees) {
        this.observer = observer;
        this.trees = trees;
        state = new QueueState(store, observer);
    }

    /** Looks at the state, which must not be kept or changed. Commands wait meanwhile. */
    public synchronized <T> T look(Function<QueueState, T> reader) {
        return reader.apply(state);
    }

    /** Like {@link #look}, for a reader of parts. */
    public synchronized <T> T read(Function<QueueState, T> reader) {
        if (!store.isOpen() && !state.topics().isEmpty()) {
            throw new QueueException(Reason.UNAVAILABLE, "This member's replica is stopped, or being loaded.");
        }
        return reader.apply(state);
    }

    /** How often the state has been replaced, perhaps by an earlier one. */
    public synchronized long loads() {
        return loads;
    }

    /** How long ago this replica applied a stamp, and so about how far the log's time is behind. */
    public synchronized long millisSinceStamp() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - stampedAt);
    }

    @Override
    public byte[] apply(byte[] bytes) throws IOException {
        Command command = Command.decode(bytes);
        return change(() -> answer(command, state));
    }

    /** Whether its state has ever been other than empty. */
    public boolean hasBeenUsed() {
        return used;
    }

    /** What a command that {@linkplain Command#mayBeFirst cannot be the first} comes to in an empty state. */
    public byte[] answerWithoutTopics(Command command) {
        try {
            return answer(command, new QueueState(store, observer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A commit needs it once there are topics, for the time in its records. */
    @Override
    public boolean needsTime(byte[] command) {
        return hasTopics || (command.length > 0 && command[0] >= Annex.FIRST_TAG);
    }

    @Override
    public void advance(Stamp stamp) {
        change(() -> {
            stampedAt = System.nanoTime();
            state.advance(stamp);
            return stamp;
        });
    }

    @Override
    public Optional<String> follow(Annex.Commit commit) {
        if (!hasTopics) {
            return Optional.empty();
        }
        return change(() -> {
            boolean wasRecording = state.isRecording();
            Optional<String> refusal = state.recordings().follow(commit);
            if (state.isRecording() && !wasRecording) {
                observer.onTopics();
            }
            return refusal;
        });
    }

    @Override
    public synchronized boolean isFollowing(long revision) {
        return state.recordings().isUnderWay(revision);
    }

    @Override
    public synchronized boolean canCapture() {
        return !state.isRecording();
    }

    @Override
    public synchronized boolean isEmpty() {
        return state.secret().length == 0 && state.buckets().isEmpty();
    }

    @Override
    public synchronized Image capture() {
        byte[] bytes = Command.bytesOf(state::write);
        return out -> out.write(bytes);
    }

    @Override
    public synchronized void restore(DataInput in) throws IOException {
        reset();
        state.restore(in);
        noteContent();
    }

    @Override
    public synchronized void reset() {
        loads++;
        store.reset();
        state = new QueueState(store, observer);
        hasTopics = false;
    }

    /** The trees have the shard's revision. */
    @Override
    public long revision() {
        return trees.get().revision();
    }

    @Override
    public MachineFiles files() {
        return this;
    }

    @Override
    public synchronized void open(Path folder) {
        store.open(folder);
        observer.onTopics();
    }

    @Override
    public synchronized void close() {
        store.close();
    }

    @Override
    public synchronized Map<String, Long> flush() throws IOException {
        return store.flush();
    }

    @Override
    public Optional<String> findDamage(Path file, long length) {
        return PartCheck.findDamage(file, length);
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

    private byte[] answer(Command command, QueueState target) throws IOException {
        try {
            return Result.done(command.apply(target, trees.get()));
        } catch (QueueException refusal) {
            return Result.refused(refusal);
        }
    }

    private void noteContent() {
        hasTopics = !state.topics().isEmpty();
        used = used || !isEmpty();
    }

    private interface Step<T> {
        T take() throws IOException;
    }

    /** After a failure the state is half changed, so nobody reads parts by it until it is loaded again. */
    private synchronized <T> T change(Step<T> step) {
        boolean done = false;
        try {
            T result = step.take();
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
