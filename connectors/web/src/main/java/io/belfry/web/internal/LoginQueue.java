package io.belfry.web.internal;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import javax.servlet.http.HttpServletRequest;

/** Checks logins on threads of its own, so that the container's never wait for one. Safe for any thread. */
public final class LoginQueue implements AutoCloseable {
    private static final int LOGIN_THREADS = 4;
    private static final int WAITING_LOGINS = 1024;

    private final ExecutorService logins;
    private final Authorizer gate;

    /**
     * Creates the queue and its thread pool.
     *
     * @param name the prefix of its threads' names
     * @param rules gives the roles that may run a console command, as Karaf's ACL file has them; admin if it has none
     */
    public LoginQueue(String name, Function<String, Optional<String>> rules) {
        logins = WebThreads.pool(name + "-login", LOGIN_THREADS, WAITING_LOGINS);
        gate = new Authorizer(rules);
    }

    /**
     * Runs the work if the request's user may run all the given console commands, and otherwise refuses the request. With no command, any
     * login will do.
     *
     * @param ownRole a role meant for this route alone, which admits its holder too
     */
    public void admit(
            HttpServletRequest request,
            AsyncExchange exchange,
            List<String> commands,
            Optional<String> ownRole,
            Runnable work) {
        resume(exchange, () -> {
            gate.admit(request, commands, ownRole);
            work.run();
        });
    }

    /** Goes on with a request that has waited for something, off the thread that brought it. */
    public void resume(AsyncExchange exchange, Runnable work) {
        try {
            logins.execute(() -> exchange.attempt(() -> {
                if (logins.isShutdown()) {
                    throw HttpRefusal.stopping();
                }
                work.run();
            }));
        } catch (RejectedExecutionException e) {
            exchange.refuse(
                    logins.isShutdown()
                            ? HttpRefusal.stopping()
                            : HttpRefusal.busy("Too many logins are waiting. Try again."));
        }
    }

    /** Refuses those that wait, and gives the answers a moment to leave. */
    @Override
    public void close() {
        logins.shutdown();
        WebThreads.awaitEnd(logins);
    }
}
