package io.belfry.tree.watching;

import io.belfry.api.ListenerRegistration;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.state.WatchGroup;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** One data listener on this member. Its fields are under the lock of its {@link Watchers}. */
final class Watcher implements ListenerRegistration {
    final WatchGroup group;
    final ChangeRouter.Seat seat;
    final ChangeFeed feed;

    /** The events that its listener is working on, which nobody can take from it. */
    final Set<ChangeEvent> calling;

    final CompletableFuture<Void> inForce = new CompletableFuture<>();

    /** The first barrier that shows the replica to be up to date for it. */
    long barrier = Long.MAX_VALUE;

    String policy = "";

    /** Its {@link ChangeRouter.Seat#activeTerm} when it was last reviewed, under a policy with one active instance. */
    long term;

    boolean opening;
    boolean announced;

    private final Watchers owner;
    private final Consumer<ListenerRegistration> onClose;

    Watcher(
            Watchers owner,
            WatchScope interest,
            ChangeRouter.Seat seat,
            Set<ChangeEvent> calling,
            Consumer<ListenerRegistration> onClose) {
        this.owner = owner;
        this.group = new WatchGroup(seat.group(), interest);
        this.seat = seat;
        this.calling = calling;
        this.feed = new ChangeFeed(interest, seat, owner::askForReview);
        this.onClose = onClose;
    }

    @Override
    public String id() {
        return seat.id();
    }

    @Override
    public String group() {
        return seat.group();
    }

    @Override
    public CompletionStage<Void> spread() {
        return inForce.copy();
    }

    @Override
    public CompletionStage<Void> claim(Collection<String> keys) {
        return seat.claim(keys);
    }

    @Override
    public CompletionStage<Void> release(Collection<String> keys) {
        return seat.release(keys);
    }

    @Override
    public void close() {
        owner.remove(this);
        onClose.accept(this);
        seat.close();
    }

    @Override
    public void unsubscribe() {
        close();
        owner.forgetIfEnded(group);
    }
}
