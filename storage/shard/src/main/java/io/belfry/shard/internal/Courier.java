package io.belfry.shard.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes batches to the leader, one at a time, and repeats each across elections until its requests have all ended. */
record Courier(Keeper keeper, Outbox outbox, Progress progress) implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final long PAUSE_MILLIS = 20;

    @Override
    public void run() {
        UUID session = UUID.randomUUID();
        long sequence = 0;
        try {
            while (outbox.awaitAny()) {
                if (keeper.isBlank()) {
                    if (outbox.passBarriers()) {
                        keeper.wantFounding();
                    }
                    Thread.sleep(PAUSE_MILLIS);
                } else if (Optional.ofNullable(keeper.engine())
                        .flatMap(Engine::leader)
                        .isEmpty()) {
                    // What stays unsent can still fail for certain.
                    Thread.sleep(PAUSE_MILLIS);
                } else {
                    carry(session, ++sequence, outbox.takeBatch());
                    outbox.endBatch();
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("The shard has stopped.", e);
        }
    }

    private void carry(UUID session, long sequence, List<Request> requests) throws InterruptedException {
        List<Request> commands = new ArrayList<>(requests.size());
        List<Request> barriers = new ArrayList<>(0);
        requests.forEach(request -> (request.kind() == Request.Kind.BARRIER ? barriers : commands).add(request));
        ByteString batch = new Batch(
                        session,
                        sequence,
                        commands.stream().map(Request::command).toList())
                .encode();
        do {
            Batch.Answer answer = attempt(batch);
            if (answer != null && answer.results().size() == commands.size()) {
                for (int i = 0; i < commands.size(); i++) {
                    Request command = commands.get(i);
                    command.answer(answer.results().get(i));
                    if (command.kind() == Request.Kind.FOLLOWED) {
                        barriers.add(command);
                    } else {
                        command.succeed();
                    }
                }
                progress.await(answer.index(), barriers);
                return;
            }
            Thread.sleep(PAUSE_MILLIS);
        } while (requests.stream().anyMatch(request -> request.kind() != Request.Kind.CHORE && !request.hasEnded()));
    }

    private Batch.@Nullable Answer attempt(ByteString batch) {
        Engine engine = keeper.engine();
        try {
            String leader = engine == null ? null : engine.leader().orElse(null);
            return engine == null || leader == null ? null : engine.append(leader, batch);
        } catch (IOException | RuntimeException e) {
            LOG.debug("A batch was not acknowledged, and is sent again.", e);
            return null;
        }
    }
}
