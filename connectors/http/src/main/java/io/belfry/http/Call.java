package io.belfry.http;

import io.belfry.http.access.AccessKey;
import io.belfry.http.access.Signature;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Dialect;
import io.belfry.http.wire.Digests;
import io.belfry.web.internal.Answer;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.Spool;
import io.belfry.web.internal.Spools;
import java.security.MessageDigest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request on its way: its head is checked, its body spooled, its signature verified, its action run and answered. */
final class Call implements AsyncExchange.Sink {
    /** A batch of 3 MiB grows fourfold if it is all binary attributes, in Base64 and then form-encoded. */
    static final int MAX_BODY = (12 << 20) + (256 << 10);

    private static final Logger LOG = LoggerFactory.getLogger(Call.class);

    /** Longer than the longest poll, and shorter than the 30 seconds for which SDKs wait. */
    private static final long PATIENCE_SECONDS = 25;

    private final AsyncExchange exchange;
    private final RequestTarget target;
    private final Signature signature;
    private final AwsRoutes routes;
    private final Spools spools;
    private final CallStarter intake;
    private final OpenCalls.Place place;
    private final BooleanSupplier connected;
    private final Spool body;
    private final MessageDigest sha256 = Digests.sha256();

    Call(
            AsyncExchange exchange,
            RequestTarget target,
            Signature signature,
            AwsRoutes routes,
            Spools spools,
            CallStarter intake,
            OpenCalls.Place place,
            BooleanSupplier connected) {
        this.connected = connected;
        this.place = place;
        this.exchange = exchange;
        this.target = target;
        this.signature = signature;
        this.routes = routes;
        this.spools = spools;
        this.intake = intake;
        body = routes.openSpool(spools);
    }

    static AwsFault tooLarge() {
        return new AwsFault(
                AwsError.TOO_LARGE, "A request's body may have " + MAX_BODY + " bytes at most, and a message 1 MiB.");
    }

    /** The answer to a failure, which is too short to need any of the spools' room. */
    static Answer refusal(Dialect dialect, Throwable failure, Spools spools) {
        AwsFault fault = AwsFault.of(failure);
        if (fault.problem() == AwsError.INTERNAL) {
            LOG.error("A call to {} failed.", dialect.service(), failure);
        }
        return dialect.failure(fault, spools.openShort());
    }

    @Override
    public void accept(byte[] bytes, int length) {
        try {
            if (body.size() + length > MAX_BODY) {
                throw tooLarge();
            }
            sha256.update(bytes, 0, length);
            body.write(bytes, length);
        } catch (RuntimeException e) {
            refuse(e);
        }
    }

    @Override
    public void abandon(@Nullable Throwable cause) {
        body.close();
    }

    @Override
    public void finish() {
        var answer = new CompletableFuture<Runnable>();
        var unused = answer.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).whenComplete((sending, failure) -> {
            if (failure == null) {
                sending.run();
            } else {
                refuse(failure);
            }
        });
        try {
            AccessKey key = signature.verify(sha256.digest(), body.size());
            intake.admit(body.size(), routes.memory(), answer::isDone, () -> perform(key, answer));
        } catch (RuntimeException e) {
            body.close();
            answer.completeExceptionally(e);
        }
    }

    /** A request that has been answered while it waited is not carried out. */
    private CompletionStage<?> perform(AccessKey key, CompletableFuture<Runnable> answer) {
        try (body) {
            if (!answer.isDone() && !exchange.hasEnded()) {
                AwsRoutes.Started started =
                        routes.start(target, key, body.readAll(), place.mayPoll(), () -> isAwaited(answer));
                CompletionStage<?> ended = started.result().whenComplete((result, failure) -> {
                    if (failure == null) {
                        answer.complete(() -> succeed(started, result));
                    } else {
                        answer.completeExceptionally(failure);
                    }
                });
                if (!started.isPoll()) {
                    return ended;
                }
            }
        } catch (RuntimeException e) {
            answer.completeExceptionally(e);
        }
        return CompletableFuture.completedFuture(ActionResult.NONE);
    }

    /** Under the exchange's lock no answer goes out, after which the connection would be another request's. */
    private boolean isAwaited(CompletableFuture<?> answer) {
        synchronized (exchange) {
            return !answer.isDone() && !exchange.hasEnded() && connected.getAsBoolean();
        }
    }

    /** Runs on the thread that has read the messages, so that they leave the heap before it reads more. */
    private void succeed(AwsRoutes.Started started, ActionResult result) {
        Spool reply = routes.openSpool(spools);
        try {
            exchange.answer(target.dialect().success(started.status(), started.action(), result, reply));
        } catch (RuntimeException e) {
            reply.close();
            refuse(e);
        }
    }

    private void refuse(Throwable failure) {
        exchange.answer(refusal(target.dialect(), failure, spools));
    }
}
