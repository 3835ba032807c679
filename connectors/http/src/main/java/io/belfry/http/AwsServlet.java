package io.belfry.http;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.http.access.AccessKeys;
import io.belfry.http.access.Signature;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Dialect;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.Spools;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** SQS, SNS and S3's bucket notifications. Map it to {@code /}, with asynchronous support. */
public final class AwsServlet extends HttpServlet {

    private static final int SPOOLED_IN_MEMORY = 16 << 20;
    private static final int SPOOLED_ON_DISK = 1 << 30;
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);
    private static final long MAX_DISCARDED = 64 << 20;

    private final transient Supplier<Optional<AwsRoutes>> routes;
    private final transient Spools spools;
    private final transient CallStarter intake = new CallStarter();
    private final transient OpenCalls open = new OpenCalls();

    /** Creates a servlet with fixed services and keys. */
    public AwsServlet(TopicService topics, BucketService buckets, AccessKeys keys, MemoryAccounts accounts) {
        this(always(new AwsRoutes(topics, buckets, keys, accounts)));
    }

    /** Creates a servlet that looks up its routes for each request, and answers 503 while there are none. */
    public AwsServlet(Supplier<Optional<AwsRoutes>> routes) {
        this(routes, new Spools(SPOOLED_IN_MEMORY, SPOOLED_ON_DISK));
    }

    AwsServlet(Supplier<Optional<AwsRoutes>> routes, Spools spools) {
        this.routes = routes;
        this.spools = spools;
    }

    /** Whether a request is meant for this servlet, whichever one its path is mapped to. */
    public static boolean claims(HttpServletRequest request) {
        return Signature.isOn(request) && RequestTarget.isRoute(request);
    }

    /** The requests that have begun and not ended. */
    int openRequests() {
        return open.count();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        boolean byGet = RequestTarget.isActionByGet(request);
        if (!byGet && !RequestTarget.isRoute(request) && !Signature.isFor(Dialect.S3.service(), request)) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        RequestTarget target = RequestTarget.of(request);
        OpenCalls.Place place = open.enter();
        var exchange = new AsyncExchange(request, response, TIME_LIMIT, MAX_DISCARDED);
        var unused = exchange.ended().thenRun(place::leave);
        try {
            if (byGet) {
                throw AwsFault.unsupported(
                        "Belfry takes no action in a URL, presigned or not. POST it, signed in the Authorization header.");
            }
            AwsRoutes present = routes.get()
                    .orElseThrow(() ->
                            new AwsFault(AwsError.UNAVAILABLE, "The topics are not running on this node. Try again."));
            place.admit(present.memory());
            var signature = Signature.of(request, target.dialect().service(), present.keys(), Instant.now());
            if (request.getContentLengthLong() > Call.MAX_BODY) {
                throw Call.tooLarge();
            }
            exchange.receive(new Call(
                    exchange,
                    target,
                    signature,
                    present,
                    spools,
                    intake,
                    place,
                    ClientConnection.of(request, response)));
        } catch (RuntimeException e) {
            exchange.answer(Call.refusal(target.dialect(), e, spools));
        }
    }

    private static Supplier<Optional<AwsRoutes>> always(AwsRoutes routes) {
        return () -> Optional.of(routes);
    }
}
